// What the files of the Athread glue share.
#ifndef SWRUN_ATHREAD_GLUE_H
#define SWRUN_ATHREAD_GLUE_H

#include <stddef.h>
#include <swrun_calls.h>

#include "call.h"

// A request, on behalf of the line that called the present function.
#define REQUEST(...) (swrun_self.words[0] = (uint64_t)__builtin_return_address(0), swrun_call("crts." __VA_ARGS__))

// Programs that also run elsewhere bring stand-ins for some of the vendor's names.
#define LIBRARY __attribute__((weak))
#define SYNONYM(name, of) LIBRARY __typeof__(of) name __attribute__((alias(#of)));

// Fortran passes by reference. The low half of an integer(8) serves as a default integer.
typedef const int *integer;

// A call for Fortran that is one request, under both of the vendor's prefixes.
#define FORTRAN(name, parameters, ...)                                        \
  LIBRARY long athread_##name##_ parameters { return REQUEST(__VA_ARGS__); }  \
  SYNONYM(crts_##name##_, athread_##name##_)

// Such a helper has its caller's return address.
#define INLINE static inline __attribute__((always_inline))

#endif

#include <omp.h>
#include <stdio.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : (void)printf("%s:%d: %s\n", __FILE__, __LINE__, #condition))
#define PRAGMA(...) _Pragma(#__VA_ARGS__)

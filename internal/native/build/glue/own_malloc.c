// A program that wraps malloc asks for libc's by name. It gets swrun's, or its
// arrays would lie outside the simulated memory.
#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

void *__real_dlsym(void *handle, const char *name);

static void *from_swrun(const char *name) { return __real_dlsym(dlopen(NULL, RTLD_NOW), name); }

void *__wrap_dlsym(void *handle, const char *name) {
  static const char *const family[] = {"malloc",   "calloc",        "realloc",        "reallocarray",      "free",
                                       "memalign", "aligned_alloc", "posix_memalign", "malloc_usable_size"};
  for (size_t i = 0; handle == RTLD_NEXT && i < sizeof family / sizeof *family; i++)
    if (strcmp(name, family[i]) == 0) return from_swrun(name);
  return __real_dlsym(handle, name);
}

#define FORWARD(type, name, parameters, arguments) \
  type __wrap___libc_##name parameters {           \
    static type(*next) parameters;                 \
    if (!next) next = from_swrun(#name);           \
    return next arguments;                         \
  }

FORWARD(void *, malloc, (size_t bytes), (bytes))
FORWARD(void *, calloc, (size_t count, size_t size), (count, size))
FORWARD(void *, realloc, (void *block, size_t bytes), (block, bytes))
FORWARD(void *, memalign, (size_t alignment, size_t bytes), (alignment, bytes))
FORWARD(void, free, (void *block), (block))

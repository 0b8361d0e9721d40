// Finds the function that the program would call if it had none of that name itself.
#include <dlfcn.h>
#include <stddef.h>

void swrun_find_in_library(const char *name, void **function) {
  Dl_info found, program;
  *function = dlsym(dlopen(NULL, RTLD_NOW), name); // swrun's own malloc or clock comes first
  if (!*function || (dladdr(*function, &found) && dladdr(function, &program) && found.dli_fbase == program.dli_fbase))
    *function = dlsym(dlopen("libm.so.6", RTLD_NOW), name);
}

// The link puts this after the user's objects and archives, so all code beyond it is swrun's or GCC's.
__attribute__((used, retain)) static void swrun_boundary(void) {}

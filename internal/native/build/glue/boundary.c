// The link puts this after the user's objects and archives, so all code beyond it is swrun's or GCC's.
__attribute__((used, retain)) static void swrun_boundary(void) {}

// So are the variables beyond these, but for the user's common blocks, which are not local.
__attribute__((used, retain)) static char swrun_data_boundary = 1, swrun_bss_boundary;

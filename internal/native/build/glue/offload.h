/* What the plugin records about CPE code, and the calls that it plants. */
#ifndef SWRUN_OFFLOAD_H
#define SWRUN_OFFLOAD_H

enum {
  SWRUN_REGION_PARALLEL = 1,    /* a parallel construct is written in it */
  SWRUN_REGION_TEAMS = 2,       /* a teams construct is */
  SWRUN_REGION_SPMD = 4,        /* the paper's dialect: its body runs on every CPE */
  SWRUN_REGION_COUNTS_CPES = 8, /* it asks how many threads there are */
  SWRUN_REGION_OF_HOST = 16,    /* it is a parallel construct, under --offload-parallel */
  SWRUN_REGION_FORTRAN = 32,    /* its depend clauses may have been dropped */
};

/* A target region. The plugin puts one for each in the section swrun_regions. */
struct swrun_region {
  void (*body)(void *);
  const char *file, *routine;
  int line;
  unsigned flags;
};

/* Returns the region with this body, or NULL if swrun did not compile it. */
const struct swrun_region *swrun_find_region(void (*body)(void *));

/* Nonzero while a CPE runs. Functions that are not CPE code test it on entry. */
extern int swrun_on_cpe;

/* Where such a function goes instead of running on a CPE. */
__attribute__((noreturn)) void swrun_host_only_call(const char *name, const void *return_address);

#endif

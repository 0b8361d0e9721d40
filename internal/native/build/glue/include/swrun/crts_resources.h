/* The settings of a job on the SW26010pro. Sizes of segments are in MB. */
#ifndef SWRUN_CRTS_RESOURCES_H
#define SWRUN_CRTS_RESOURCES_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct { long swrun_words[10]; } athread_res_t;
typedef struct { unsigned long bits[6]; } cpumask_t;

enum { SCORE_LDM_DCACHE_0KB, SCORE_LDM_DCACHE_32KB, SCORE_LDM_DCACHE_128KB };
enum {
  SCORE_LDM_SHARED_SINGLE, SCORE_LDM_SHARED_DOUBLE, SCORE_LDM_SHARED_QUAD,
  SCORE_LDM_SHARED_ALL_CLUSTER, SCORE_LDM_SHARED_ALL_ROW, SCORE_LDM_SHARED_NONE
};
enum {
  SCORE_LDM_SHARED_0KB, SCORE_LDM_SHARED_4KB, SCORE_LDM_SHARED_8KB, SCORE_LDM_SHARED_16KB,
  SCORE_LDM_SHARED_32KB, SCORE_LDM_SHARED_64KB, SCORE_LDM_SHARED_128KB
};

/* Each of these has a call athread_res_getNAME. */
#define SWRUN_RESOURCES(each)                                                                   \
  each(jobid, int) each(penum, unsigned)                                                        \
  each(segpri, int) each(segdata, int) each(segtext, int) each(segcross, int)                   \
  each(dcache_mode, unsigned) each(ldmshared_mode, unsigned) each(ldmshared_size, unsigned)     \
  each(mieee, unsigned) each(rounding, unsigned)

#define SWRUN_DECLARE_GETTER(name, type) int athread_res_get##name(const athread_res_t *, type *);
SWRUN_RESOURCES(SWRUN_DECLARE_GETTER)
SWRUN_DECLARE_GETTER(pemask, cpumask_t)
int athread_res_getcurrent(athread_res_t *);
void athread_res_show(void);

#ifdef __cplusplus
}
#endif

#endif

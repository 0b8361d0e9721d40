/* Calls that a program can make to the simulator. */
#ifndef SWRUN_H
#define SWRUN_H

#ifdef __cplusplus
extern "C" {
#endif

/* Only what runs between these is measured, summed over each such stretch.
   Without them the whole run is. In Fortran: call swrun_start() */
void swrun_start(void);
void swrun_stop(void);

#ifdef __cplusplus
}
#endif

#endif

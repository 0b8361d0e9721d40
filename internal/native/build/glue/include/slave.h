/* Athread as the CPEs use it. On the SW26010pro it brings in all of CRTS. */
#ifndef SWRUN_SLAVE_H
#define SWRUN_SLAVE_H

#include <swrun/both_sides.h>

/* A file with target regions holds the code of both sides. */
#if !defined __sw_host__ || defined _OPENMP
#include <ldm.h>
#include <swrun/cpe.h>
#endif

#if __SWRUN_GENERATION__ != 1
#include <crts.h>
#endif

#endif

/* Athread as the MPE uses it. On the SW26010pro it brings in all of CRTS. */
#ifndef SWRUN_ATHREAD_H
#define SWRUN_ATHREAD_H

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include <swrun/both_sides.h>

/* A file with target regions holds the code of both sides. */
#if !defined __sw_slave__ || defined _OPENMP
#include <swrun/host.h>
#endif

#if __SWRUN_GENERATION__ != 1
#include <crts.h>
#endif

#endif

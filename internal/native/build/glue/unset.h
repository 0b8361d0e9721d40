/* What memory holds that nothing has set. A copy keeps it, whoever makes the copy, and any store replaces it. */
#ifndef SWRUN_UNSET_H
#define SWRUN_UNSET_H

/* Every 4 bytes hold this. It is a NaN as a float, and twice over as a double. */
#define SWRUN_UNSET_WORD 0x7ff5a5a5u

#endif

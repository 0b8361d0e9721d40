// Where the CPEs' LDMs lie, as in package layout. Each has a slot, in which shared LDM comes last.
#ifndef SWRUN_LDM_ADDRESSES_H
#define SWRUN_LDM_ADDRESSES_H

#define SWRUN_LDM_BASE 0x100000000000ul
#define SWRUN_LDM_BYTES (128ul << 30)
#define SWRUN_LDM_SLOT (128ul << 20)
#define SWRUN_SHARED_LDM_OFFSET (96ul << 20)

#endif

/* CRTS's tables in LDM, one for each lane. Word k of lane i is taken to be word 16k + i of the space. */
#include <swrun_storage.h>

#ifdef __cplusplus
extern "C" __thread_local int _cache_size;
#else
extern __thread_local int _cache_size;
#endif

/* A lane holds the low 32 bits of an address in LDM. Any variable there has the rest. */
SWRUN_INLINE unsigned *swrun_table_word(unsigned base, unsigned offset) {
  return (unsigned *)(((unsigned long)&_cache_size >> 32 << 32 | base) + 16ul * offset);
}

SWRUN_INLINE uintv16 CRTS_get_ptab_addr(unsigned *space) {
  uintv16 lanes = simd_set_uintv16(0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60);
  return lanes + (unsigned)(unsigned long)space;
}

SWRUN_INLINE uintv16 CRTS_ptab_cpy(unsigned *const *tables, int words, int how_many, unsigned *space) {
  int lane, k;
  for (lane = 0; lane < how_many; lane++)
    for (k = 0; k < words; k++) space[16 * k + lane] = tables[lane][k];
  return CRTS_get_ptab_addr(space);
}

SWRUN_INLINE uintv16 CRTS_ptab_cpy16(const unsigned *table, int words, unsigned *space) {
  int k;
  for (k = 0; k < words; k++) simd_storeu((uintv16)table[k], space + 16 * k)
  return CRTS_get_ptab_addr(space);
}

#define SWRUN_TABLE_WORD(lane) (*swrun_table_word(SWRUN_RAW(bases)[lane], SWRUN_RAW(offsets)[lane]))
#define SWRUN_LOOK_UP(lane, unused) SWRUN_TABLE_WORD(lane),
#define SWRUN_WRITE(lane, unused) SWRUN_TABLE_WORD(lane) = SWRUN_RAW(values)[lane];

SWRUN_INLINE uintv16 CRTS_ptab_lookup(uintv16 offsets, uintv16 bases) {
  return simd_set_uintv16(SWRUN_0_TO_15(SWRUN_LOOK_UP, ));
}

SWRUN_INLINE void CRTS_ptab_write(uintv16 offsets, uintv16 bases, uintv16 values) { SWRUN_0_TO_15(SWRUN_WRITE, ) }

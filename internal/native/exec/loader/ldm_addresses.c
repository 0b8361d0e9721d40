//go:build linux && (amd64 || arm64)

// The words of main memory to which CPEs have stored an LDM address in the present spawn.
#include "mistakes.h"

enum { WORDS = 4096, PROBES = 8 };

static struct word {
  uint64_t spawn, place, address;
  int64_t rank; // of the first to store
  bool several, differs;
} words[WORDS];

uint64_t swrun_spawns = 1;

// Gives the place's entry, or else one that is free, or else NULL.
static struct word *find(uint64_t place) {
  for (uint64_t i = 0; i < PROBES; i++) {
    struct word *word = &words[((place * 0x9e3779b97f4a7c15 >> 40) + i) % WORDS];
    if (word->spawn != swrun_spawns || word->place == place) return word;
  }
  return 0;
}

void swrun_note_ldm_address(uint64_t place, uint64_t address, int64_t rank) {
  struct word *word = find(place);
  if (!word) return;
  if (word->spawn != swrun_spawns) *word = (struct word){swrun_spawns, place, address, rank, false, false};
  word->several |= rank != word->rank;
  word->differs |= address != word->address;
}

bool swrun_holds_one_ldm_address(uint64_t place) {
  const struct word *word = find(place);
  return word && word->spawn == swrun_spawns && word->several && !word->differs &&
         *(const uint64_t *)place == word->address;
}

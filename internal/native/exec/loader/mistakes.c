//go:build linux && (amd64 || arm64)

// The other end of glue/mistakes.c.
#include "mistakes.h"

#include <string.h>

#include "../../build/glue/unset.h"
#include "loader.h"

struct swrun_mistake swrun_mistakes[SWRUN_MOST_MISTAKES];
int swrun_mistake_count;
struct swrun_fresh swrun_growth;
unsigned char swrun_received[SWRUN_LDM_WORDS];
bool swrun_ldm_aliased;

// Filling all of a larger array would take longer than most programs spend on using a part of it.
enum { MOST_FILLED = 1 << 20, RECENT_BITS = 10, PAGE = 4096 };

static struct swrun_fresh recent[1 << RECENT_BITS];
static uint64_t fills;

static struct swrun_fresh *slot_of(uint64_t start) { return &recent[start * 0x9e3779b97f4a7c15 >> (64 - RECENT_BITS)]; }

static void fill(uint32_t *words, size_t count) {
  typedef uint32_t four __attribute__((vector_size(16), aligned(4), may_alias));
  size_t i = 0;
  for (; i + 4 <= count; i += 4) *(four *)(words + i) = (four){0} + SWRUN_UNSET_WORD;
  for (; i < count; i++) words[i] = SWRUN_UNSET_WORD;
}

// Data from another core may arrive before its buffer is declared or allocated, and must then stay.
static void fill_ldm(uint32_t *words, size_t count) {
  size_t first = (uint64_t)words / 4 % SWRUN_LDM_WORDS;
  if (swrun_ldm_aliased || count > SWRUN_LDM_WORDS - first) return;
  if (!memchr(swrun_received + first, 1, count)) fill(words, count);
  else
    for (size_t i = 0; i < count; i++)
      if (!swrun_received[first + i]) words[i] = SWRUN_UNSET_WORD;
}

void swrun_fill_unset(uint64_t description, uint64_t start, uint64_t bytes) {
  if (!start) {
    swrun_growth = (struct swrun_fresh){description, (uint64_t)__builtin_frame_address(0), bytes, 0};
    return;
  }
  swrun_growth.bytes = 0;
  *slot_of(start) = (struct swrun_fresh){description, start, bytes, ++fills};
  size_t count = (bytes < MOST_FILLED ? bytes : MOST_FILLED) / 4;
  if (swrun_holds(swrun_layout.ldm, start)) fill_ldm((uint32_t *)start, count);
  else fill((uint32_t *)start, count);
}

// Gives a new entry of the log, unless that core has made that mistake in this turn.
static struct swrun_mistake *add(uint64_t description, int64_t rank) {
  for (int i = swrun_mistake_count - 1; i >= 0 && swrun_mistakes[i].rank == rank; i--)
    if (swrun_mistakes[i].description == description) return NULL;
  if (swrun_mistake_count == SWRUN_MOST_MISTAKES) return NULL;
  swrun_stop_at_mistake(description);
  swrun_mistakes[swrun_mistake_count] = (struct swrun_mistake){.description = description, .rank = rank};
  return &swrun_mistakes[swrun_mistake_count++];
}

static uint64_t origin_of(uint64_t address) {
  const struct swrun_fresh *latest = &(struct swrun_fresh){0};
  for (const struct swrun_fresh *f = recent; f < recent + (1 << RECENT_BITS); f++)
    if (address - f->start < f->bytes && f->serial > latest->serial) latest = f;
  return latest->description;
}

// An integer may equal the pattern by chance, but not its neighbour too. A scalar has no neighbours to ask.
static bool is_borne_out(uint64_t address) {
  if (!address) return false;
  const uint32_t *word = (const uint32_t *)address;
  return (slot_of(address)->start == address && slot_of(address)->bytes == sizeof *word) ||
         (address % PAGE >= sizeof *word && word[-1] == SWRUN_UNSET_WORD) ||
         (address % PAGE <= PAGE - 2 * sizeof *word && word[1] == SWRUN_UNSET_WORD);
}

void swrun_log_unset(uint64_t description, int64_t rank, uint64_t address, uint64_t doubtful) {
  struct swrun_mistake *mistake = !doubtful || is_borne_out(address) ? add(description, rank) : NULL;
  if (!mistake) return;
  mistake->address = address;
  mistake->origin = origin_of(address);
}

void swrun_log_mistake(uint64_t description, int64_t rank, uint64_t offset, uint64_t bytes) {
  struct swrun_mistake *mistake = add(description, rank);
  if (!mistake) return;
  mistake->address = offset;
  mistake->bytes = bytes;
}

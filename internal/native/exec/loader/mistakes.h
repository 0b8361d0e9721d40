// What the checks inside the program have found, until the simulator collects it.
#ifndef SWRUN_MISTAKES_H
#define SWRUN_MISTAKES_H

#include <stdbool.h>
#include <stdint.h>

enum { SWRUN_MOST_MISTAKES = 4096, SWRUN_LDM_WORDS = 64 << 10 };

struct swrun_mistake {
  uint64_t description;
  int64_t rank;
  uint64_t address, bytes; // of an unset value; or an offset, and the size of its object
  uint64_t origin;         // the description of the variable that holds the unset value, or 0
};

// A local or a block that has been filled with the unset pattern.
struct swrun_fresh {
  uint64_t description, start, bytes, serial;
};

extern struct swrun_mistake swrun_mistakes[SWRUN_MOST_MISTAKES];
extern int swrun_mistake_count;
// The array that the stack is about to grow by, if any. Its start is the stack pointer before.
extern struct swrun_fresh swrun_growth;
// The words of LDM that another core has ever written, in any CPE; and whether pointers lead to all of them.
extern unsigned char swrun_received[SWRUN_LDM_WORDS];
extern bool swrun_ldm_aliased;

void swrun_fill_unset(uint64_t description, uint64_t start, uint64_t bytes);

// In ldm_addresses.c.
extern uint64_t swrun_spawns;
bool swrun_holds_one_ldm_address(uint64_t place);

// A debugger reads these, and stops in the functions.
enum { SWRUN_PLACES = 1025, SWRUN_PLACE_BYTES = 256, SWRUN_FINDING_BYTES = 4096 };
extern char swrun_places[SWRUN_PLACES][SWRUN_PLACE_BYTES], swrun_finding[SWRUN_FINDING_BYTES];
void swrun_stop_at_mistake(uint64_t description);
void swrun_stop_at_finding(void);

#endif

/* Thunks stand in for GCC's trampolines, so that no stack is executable. They
   come a page at a time, and each finds its slot one page after itself. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct slot {
  void *frame, *procedure; /* what the thunk loads */
  void *trampoline;        /* the place on a stack that it stands in for */
  struct slot *next;
};

enum { PAGE = 4096, SLOTS = PAGE / sizeof(struct slot), BUCKETS = 4093 };

extern const char swrun_thunk_template[sizeof(struct slot)];

static struct slot *new_slot(void) {
  static struct slot *unused, *end;
  if (unused == end) {
    char *code = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; code != MAP_FAILED && i < SLOTS; i++)
      memcpy(code + i * sizeof swrun_thunk_template, swrun_thunk_template, sizeof swrun_thunk_template);
    if (code == MAP_FAILED || mprotect(code, PAGE, PROT_READ | PROT_EXEC) != 0) {
      perror("swrun: no memory for passing an internal procedure");
      abort();
    }
    __builtin___clear_cache(code, code + PAGE);
    unused = (struct slot *)(code + PAGE);
    end = unused + SLOTS;
  }
  return unused++;
}

/* Nothing says when a trampoline dies, but it has once another takes its place. */
static struct slot *slot_for(void *trampoline) {
  static struct slot *buckets[BUCKETS];
  struct slot **link = &buckets[(uintptr_t)trampoline % BUCKETS];
  while (*link && (*link)->trampoline != trampoline)
    link = &(*link)->next;
  if (!*link) {
    *link = new_slot();
    (*link)->trampoline = trampoline;
  }
  return *link;
}

void swrun_make_thunk(void *trampoline, void *procedure, void *frame) {
  struct slot *slot = slot_for(trampoline);
  slot->frame = frame;
  slot->procedure = procedure;
  char *thunk = (char *)slot - PAGE;
  memcpy(trampoline, &thunk, sizeof thunk);
}

void *swrun_thunk_in(void *trampoline) {
  void *thunk;
  memcpy(&thunk, trampoline, sizeof thunk);
  return thunk;
}

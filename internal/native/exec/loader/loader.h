// The part of the runtime that lives in swrun itself. Defined here, its malloc,
// clocks and exit take the place of libc's for every library in the process.
// They act only on a fiber, and leave all other callers to libc.
#ifndef SWRUN_LOADER_H
#define SWRUN_LOADER_H

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <ucontext.h>

#include "../../build/glue/call.h"

enum swrun_event { SWRUN_CALLED, SWRUN_RETURNED, SWRUN_SIGNALLED, SWRUN_INTERRUPTED };

enum { SWRUN_FRAMES = 32, SWRUN_SLAB_BYTES = 64 << 10, SWRUN_SMALL_BYTES = 1024, SWRUN_LIVE = 0x11fe11fe };

#define SWRUN_ALIAS_BIT (1ul << 45) // marks a pointer into another CPE's LDM

// A call of one of the program's functions, which can be suspended.
struct swrun_context {
  uint64_t sp;
  enum swrun_event event;

  uint64_t name, args;        // of the request
  uint64_t caller, caller_sp; // who made it, or where the signal struck
  uint64_t result;            // of the request, or of the function

  int signal, signal_code;
  uint64_t bad_address;

  // Room beneath the stack's limit, closed to the program and opened for libraries.
  uint64_t slack_start, slack_end;
  bool slack_open;

  bool wants_frames;
  uint64_t frames[SWRUN_FRAMES];

  // libc and libstdc++ keep these for each host thread.
  int error_number;
  uint64_t exceptions[2];
};

// How a context begins.
struct swrun_start {
  uint64_t top, function, args[6];
  uint64_t slack_start, slack_end;
};

struct swrun_area {
  uint64_t start, bytes;
};

struct swrun_layout {
  struct swrun_area main, ldm, image, cpe_stacks, heaps, slabs[2];
};

// What precedes a small block.
struct swrun_header {
  uint64_t site; // the return address of the call that allocated it
  uint32_t bytes;
  uint32_t live;
};

// A call that is under way: where it returns to, and the caller's registers.
struct swrun_frame {
  uint64_t pc, sp, frame_pointer;
};

// A request with no arguments, all that is written to the trace before it, and its result.
struct swrun_answer {
  uint64_t name, caller, caller_sp, result;
  uint64_t words, trace[11];
};

// Used from Go.
extern struct swrun_frame swrun_frames[SWRUN_FRAMES]; // of the context that was last asked for its frames
extern int swrun_cpes_at_work;
extern uint64_t swrun_calendar_start; // in seconds
void swrun_seed_entropy(uint64_t seed, uint64_t rank);
void swrun_begin(const struct swrun_layout *layout);
int swrun_open_pages(uint64_t start, uint64_t bytes);
void swrun_prepare(struct swrun_context *context, const struct swrun_start *call);
void swrun_resume(struct swrun_context *context, struct swrun_self *self, bool on_cpe);
size_t swrun_resume_answering(struct swrun_context *context, struct swrun_self *self, uint64_t trace,
                              const struct swrun_start *call, const struct swrun_answer *answers, size_t count);
uint64_t swrun_introduce(uint64_t self, uint64_t on_cpe, uint64_t main);
void swrun_run(const char *path, int argc, char **argv);
void swrun_finish(void);
void swrun_notify_program(int signal);
void swrun_flush(bool fortran);

// Used from the MPI layer.
bool swrun_park(void);
void swrun_unpark(void);

#pragma GCC visibility push(hidden)

extern struct swrun_layout swrun_layout;
extern __thread struct swrun_context *swrun_running, *swrun_parked;
extern bool swrun_started; // the libraries' constructors are over

static inline bool swrun_holds(struct swrun_area area, uint64_t address) {
  return address - area.start < area.bytes;
}

void swrun_link_fibers(uint64_t self, uint64_t on_cpe, void *(*find_exceptions)(void));
bool swrun_on_fiber_stack(uint64_t sp);
struct swrun_area swrun_find_library(const void *address);
void *swrun_find_symbol(const char *name);
void *swrun_allocate_aligned(size_t bytes, size_t alignment, uint64_t site);
void swrun_find_libc(void);
FILE *swrun_note_stream(FILE *stream, const char *path, const char *mode);
bool swrun_map_alias(uint64_t address);
void swrun_catch_signals(void);
bool swrun_answer_at_once(struct swrun_context *context);
bool swrun_take_interrupt(struct swrun_context *context);
void swrun_deliver_signals(void);
void swrun_record_frames(struct swrun_context *context);
void swrun_suspend(enum swrun_event event);
void swrun_returned(uint64_t result);

// What a fiber's stopwatch showed when it was paused.
struct swrun_stopwatch {
  int calls;
  int64_t reading;
};
struct swrun_stopwatch swrun_pause_stopwatch(void);
void swrun_resume_stopwatch(struct swrun_stopwatch paused);

// The processor's own, in x86_64.c or aarch64.c.
extern const int swrun_frame_pointer; // as DWARF numbers it
void swrun_switch(uint64_t *save, uint64_t sp);
uint64_t swrun_first_frame(uint64_t top, uint64_t function, const uint64_t args[6], uint64_t float_mode);
uint64_t swrun_float_mode(uint64_t sp);
uint64_t swrun_signal_pc(const ucontext_t *state);
uint64_t swrun_signal_sp(const ucontext_t *state);
bool swrun_checks_divisor(const ucontext_t *state);
void swrun_undo_call(ucontext_t *state);
void swrun_divert(ucontext_t *state, uint64_t sp);
extern uint64_t swrun_host_sp;

#pragma GCC visibility pop

// LIBC(f) is the function that our f hides.
#define LIBC(f)                                              \
  ({                                                         \
    static void *next;                                       \
    if (!next) next = dlsym(RTLD_NEXT, #f);                  \
    (__typeof__(&f))next;                                    \
  })

#define CALLER ((uint64_t)__builtin_return_address(0))

#endif

//go:build linux && (amd64 || arm64)

// Fibers: Go resumes one, and it runs until it has a request.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

#include "loader.h"
#include "mistakes.h"

__thread struct swrun_context *swrun_running;
__thread struct swrun_context *swrun_parked;
uint64_t swrun_host_sp;
int swrun_cpes_at_work;

// The program's own copies of what describes the running fiber.
static struct swrun_self *program_self;
static int *program_on_cpe;

static uint64_t *exceptions; // libstdc++'s list of those being handled
static uint64_t float_mode;  // the MPE's, which every new context starts with

void swrun_link_fibers(uint64_t self, uint64_t on_cpe, void *(*find_exceptions)(void)) {
  program_self = (struct swrun_self *)self;
  program_on_cpe = (int *)on_cpe;
  if (find_exceptions) exceptions = find_exceptions();
}

void swrun_prepare(struct swrun_context *context, const struct swrun_start *call) {
  context->sp = swrun_first_frame(call->top, call->function, call->args, float_mode);
  context->name = context->error_number = context->exceptions[0] = context->exceptions[1] = 0;
  context->slack_start = call->slack_start;
  context->slack_end = call->slack_end;
  context->slack_open = false;
}

void swrun_resume(struct swrun_context *context, struct swrun_self *self, bool on_cpe) {
  if (!context->wants_frames && swrun_take_interrupt(context)) return;
  if (program_self) {
    *program_self = *self;
    *program_on_cpe = on_cpe;
  }
  if (exceptions) memcpy(exceptions, context->exceptions, sizeof context->exceptions);
  errno = context->error_number;

  swrun_running = context;
  swrun_switch(&swrun_host_sp, context->sp);
  swrun_running = NULL;

  context->error_number = errno;
  if (exceptions) memcpy(context->exceptions, exceptions, sizeof context->exceptions);
  if (program_self) memcpy(self->words, program_self->words, sizeof self->words);
  if (self->rank < 0 && context->event == SWRUN_CALLED) float_mode = swrun_float_mode(context->sp);
}

void swrun_suspend(enum swrun_event event) {
  swrun_running->event = event;
  struct swrun_stopwatch stopwatch = swrun_pause_stopwatch();
  swrun_switch(&swrun_running->sp, swrun_host_sp);
  swrun_resume_stopwatch(stopwatch);
}

void swrun_returned(uint64_t result) {
  swrun_running->result = result;
  swrun_suspend(SWRUN_RETURNED);
}

struct swrun_frame swrun_frames[SWRUN_FRAMES];

struct walk {
  struct swrun_context *context;
  int depth;
};

// Each frame is stored as it is found, for a smashed stack ends the walk with a crash.
static _Unwind_Reason_Code record_frame(struct _Unwind_Context *frame, void *state) {
  struct walk *walk = state;
  uint64_t pc = walk->context->frames[walk->depth] = _Unwind_GetIP(frame);
  swrun_frames[walk->depth] =
      (struct swrun_frame){pc, _Unwind_GetCFA(frame), _Unwind_GetGR(frame, swrun_frame_pointer)};
  return ++walk->depth < SWRUN_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void swrun_record_frames(struct swrun_context *context) {
  memset(context->frames, 0, sizeof context->frames);
  memset(swrun_frames, 0, sizeof swrun_frames);
  _Unwind_Backtrace(record_frame, &(struct walk){context, 0});
}

static struct swrun_stopwatch parked_stopwatch;

// While a fiber is parked in MPI, the library has the host's own heap and clocks.
bool swrun_park(void) {
  if (!swrun_running || !swrun_started) return false;
  parked_stopwatch = swrun_pause_stopwatch();
  swrun_parked = swrun_running;
  swrun_running = NULL;
  return true;
}

void swrun_unpark(void) {
  swrun_running = swrun_parked;
  swrun_parked = NULL;
  swrun_resume_stopwatch(parked_stopwatch);
}

uint64_t swrun_request(const char *name, const uint64_t args[8]) {
  bool parked = swrun_parked;
  if (parked) swrun_unpark();
  if (!swrun_running) {
    fputs("swrun: a thread that a library started has run the program's own code, "
          "which only the simulated cores can do\n", stderr);
    _exit(2);
  }
  swrun_running->name = (uint64_t)name;
  swrun_running->args = (uint64_t)args;
  swrun_running->caller = CALLER;
  swrun_running->caller_sp = (uint64_t)__builtin_dwarf_cfa();
  if (!swrun_answer_at_once(swrun_running)) swrun_suspend(SWRUN_CALLED);
  while (swrun_running->wants_frames) {
    if (swrun_finding[0]) swrun_stop_at_finding();
    swrun_record_frames(swrun_running);
    swrun_suspend(SWRUN_CALLED);
  }
  uint64_t result = swrun_running->result;
  swrun_deliver_signals();
  if (parked) swrun_park();
  return result;
}

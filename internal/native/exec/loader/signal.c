//go:build linux && (amd64 || arm64)

// Signals. One that would kill the program ends its fiber and goes to the
// simulator, with the calls that led there.
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "loader.h"

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
static const int interrupts[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE,
                                 SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

static pthread_t fiber_thread;
static struct sigaction go_actions[NSIG];
static struct sigaction program_actions[NSIG]; // never installed, for they would run on any thread
static volatile sig_atomic_t interrupt, for_program;

static bool has_handler(int signal) {
  return program_actions[signal].sa_handler != SIG_DFL && program_actions[signal].sa_handler != SIG_IGN;
}

static void end_fiber(int signal, const siginfo_t *info, ucontext_t *state) {
  static volatile bool unwinding;
  struct swrun_context *context = swrun_running;
  if (!unwinding) { // a smashed stack crashes again, and leaves the frames found so far
    context->event = SWRUN_SIGNALLED;
    bool divided = signal == SIGTRAP && swrun_checks_divisor(state);
    context->signal = divided ? SIGFPE : signal;
    context->signal_code = divided ? FPE_INTDIV : info->si_code;
    context->bad_address = (uint64_t)info->si_addr;
    context->caller = swrun_signal_pc(state);
    context->caller_sp = swrun_signal_sp(state);
    unwinding = true;
    if (signal == SIGSEGV && context->bad_address == context->caller) swrun_undo_call(state);
    swrun_record_frames(context);
  }
  unwinding = false;
  swrun_divert(state, swrun_host_sp);
}

// Library frames may pass the stack's limit, since the chip would not have them.
static bool open_slack(struct swrun_context *context, uint64_t address, uint64_t pc) {
  struct swrun_area slack = {context->slack_start, context->slack_end - context->slack_start};
  if (!swrun_holds(slack, address) || swrun_holds(swrun_layout.image, pc)) return false;
  context->slack_open = true;
  int error_number = errno, failure = swrun_open_pages(slack.start, slack.bytes);
  errno = error_number;
  return !failure;
}

static void on_crash(int signal, siginfo_t *info, void *state) {
  uint64_t address = (uint64_t)info->si_addr;
  if (signal == SIGSEGV && address != swrun_signal_pc(state) && swrun_map_alias(address)) return;
  if (swrun_parked && signal == SIGSEGV && open_slack(swrun_parked, address, 0)) return;
  if (swrun_parked) swrun_unpark();
  if (!swrun_running) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    go_actions[signal].sa_sigaction(signal, info, state);
  } else if (signal != SIGSEGV || !open_slack(swrun_running, address, swrun_signal_pc(state))) {
    end_fiber(signal, info, state);
  }
}

static void on_interrupt(int signal, siginfo_t *info, void *state) {
  static volatile bool ending;
  if (program_actions[signal].sa_handler == SIG_IGN) return;
  if (!pthread_equal(pthread_self(), fiber_thread)) {
    pthread_kill(fiber_thread, signal);
  } else if (has_handler(signal) && signal != SIGINT) {
    for_program = signal;
  } else if (!ending) {
    ending = true;
    bool in_program = swrun_running && !swrun_running->wants_frames && swrun_on_fiber_stack(swrun_signal_sp(state));
    if (in_program) end_fiber(signal, info, state);
    else interrupt = signal;
  }
}

// Hands over an interrupt that came while no fiber ran.
bool swrun_take_interrupt(struct swrun_context *context) {
  if (!interrupt) return false;
  context->event = SWRUN_INTERRUPTED;
  context->signal = interrupt;
  interrupt = 0;
  return true;
}

void swrun_catch_signals(void) {
  fiber_thread = pthread_self();
  swrun_record_frames(&(struct swrun_context){0}); // loads the unwinder, which a handler must not do
  struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART};
  for (size_t i = 0; i < sizeof crash_signals / sizeof *crash_signals; i++)
    sigaction(crash_signals[i], &action, &go_actions[crash_signals[i]]);
  action.sa_sigaction = on_interrupt;
  action.sa_flags &= ~SA_NODEFER;
  for (size_t i = 0; i < sizeof interrupts / sizeof *interrupts; i++) {
    int signal = interrupts[i];
    sigaction(signal, &action, &go_actions[signal]);
    if (go_actions[signal].sa_handler == SIG_IGN && signal != SIGINT) program_actions[signal].sa_handler = SIG_IGN;
  }
}

static void run_handler(int signal) {
  struct sigaction action = program_actions[signal];
  if (action.sa_flags & SA_RESETHAND) program_actions[signal].sa_handler = SIG_DFL;
  if (action.sa_flags & SA_SIGINFO) action.sa_sigaction(signal, &(siginfo_t){.si_signo = signal}, NULL);
  else action.sa_handler(signal);
}

// A signal that the simulated machine sends. It is only for a program that handles it.
void swrun_notify_program(int signal) {
  if (has_handler(signal)) for_program = signal;
}

// The program's handlers run between requests, when no CPE is at work.
void swrun_deliver_signals(void) {
  int signal = for_program;
  if (!signal || swrun_cpes_at_work) return;
  for_program = 0;
  if (has_handler(signal)) run_handler(signal);
}

int sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
  if (swrun_parked) action = NULL; // MPI would take over the crash signals
  if (!swrun_running || signal <= 0 || signal >= NSIG) return LIBC(sigaction)(signal, action, old);
  if (old) *old = program_actions[signal];
  if (action) program_actions[signal] = *action;
  return 0;
}

sighandler_t signal(int number, sighandler_t handler) {
  struct sigaction old;
  struct sigaction wanted = {.sa_handler = handler, .sa_flags = SA_RESTART};
  return sigaction(number, &wanted, &old) ? SIG_ERR : old.sa_handler;
}

// What signal means under -std=c99 and the like.
sighandler_t __sysv_signal(int number, sighandler_t handler) { return signal(number, handler); }

int raise(int signal) {
  if (!swrun_running || signal <= 0 || signal >= NSIG || !has_handler(signal)) return LIBC(raise)(signal);
  run_handler(signal);
  return 0;
}

//go:build linux && arm64

// All that is particular to arm64: switching stacks, and a signal's registers.
#include "loader.h"

const int swrun_frame_pointer = 29;

// A suspended context, as swrun_switch leaves it on its stack.
struct frame {
  uint64_t frame_pointer, pc;
  uint64_t saved[10], saved_floats[8];
  uint64_t float_mode; // FPCR, then FPSR
  uint64_t padding;
};

// A new one continues at swrun_enter, which finds these next.
struct first_frame {
  struct frame frame;
  uint64_t args[6], function, padding;
};

#define EACH_PAIR(move)                                                                      \
  move " x29, x30, [sp]\n" move " x19, x20, [sp, 16]\n" move " x21, x22, [sp, 32]\n"         \
  move " x23, x24, [sp, 48]\n" move " x25, x26, [sp, 64]\n" move " x27, x28, [sp, 80]\n"     \
  move " d8, d9, [sp, 96]\n" move " d10, d11, [sp, 112]\n" move " d12, d13, [sp, 128]\n"     \
  move " d14, d15, [sp, 144]\n" move " w9, w10, [sp, 160]\n"

__asm__(".text\n"
        ".globl swrun_switch\n.hidden swrun_switch\n"
        "swrun_switch:\n"
        "  sub sp, sp, 176; mrs x9, fpcr; mrs x10, fpsr\n" EACH_PAIR("stp")
        "  mov x9, sp; str x9, [x0]\n"
        "  mov sp, x1\n"
        "swrun_restore:\n" EACH_PAIR("ldp")
        "  mrs x11, fpcr; cmp x9, x11; b.eq 1f\n" // writing it is slow
        "  msr fpcr, x9\n"
        "1:msr fpsr, x10; add sp, sp, 176\n"
        "  ret\n"
        "swrun_enter:\n"
        "  .cfi_startproc\n"
        "  .cfi_undefined x30\n" // unwinding ends here
        "  ldp x2, x3, [sp, 16]; ldp x4, x5, [sp, 32]; ldr x16, [sp, 48]; ldp x0, x1, [sp], 64\n"
        "  blr x16\n"
        "  bl swrun_returned\n"
        "  .cfi_endproc\n");

__attribute__((visibility("hidden"))) void swrun_enter(void), swrun_restore(void);

// The rounding and traps of the context that is suspended at sp.
uint64_t swrun_float_mode(uint64_t sp) { return ((struct frame *)sp)->float_mode; }

// A float_mode of 0 is the usual one. Only the MPE may flush denormals, so that is not handed on.
uint64_t swrun_first_frame(uint64_t top, uint64_t function, const uint64_t args[6], uint64_t float_mode) {
  struct first_frame *first = (struct first_frame *)(top & ~15ul) - 1;
  *first = (struct first_frame){
      .frame = {.float_mode = float_mode & ~(1ul << 24), .pc = (uint64_t)swrun_enter},
      .function = function,
  };
  for (int i = 0; i < 6; i++) first->args[i] = args[i];
  return (uint64_t)first;
}

uint64_t swrun_signal_pc(const ucontext_t *state) { return state->uc_mcontext.pc; }

uint64_t swrun_signal_sp(const ucontext_t *state) { return state->uc_mcontext.sp; }

// A division does not trap here, so the plugin puts this instruction before it.
bool swrun_checks_divisor(const ucontext_t *state) {
  enum { BRK = 0xd4200000, NUMBER = 0xd1 };
  return *(uint32_t *)swrun_signal_pc(state) == (BRK | NUMBER << 5);
}

// After a call to where there is no code, unwinding has to start from the caller.
void swrun_undo_call(ucontext_t *state) { state->uc_mcontext.pc = state->uc_mcontext.regs[30]; }

// The signal handler will return into the context that is suspended at sp.
void swrun_divert(ucontext_t *state, uint64_t sp) {
  state->uc_mcontext.sp = sp;
  state->uc_mcontext.pc = (uint64_t)swrun_restore;
}

//go:build linux && amd64

// All that is particular to x86-64: switching stacks, and a signal's registers.
#include "loader.h"

const int swrun_frame_pointer = 6;

// A suspended context, as swrun_switch leaves it on its stack.
struct frame {
  uint64_t float_mode; // MXCSR, then the x87 control word
  uint64_t saved[6];
  uint64_t pc;
};

// A new one continues at swrun_enter, which finds these next.
struct first_frame {
  struct frame frame;
  uint64_t args[6], function, padding[2];
};

__asm__(".text\n"
        ".globl swrun_switch\n.hidden swrun_switch\n"
        "swrun_switch:\n"
        "  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "  sub $8, %rsp; stmxcsr (%rsp); fnstcw 4(%rsp)\n"
        "  mov %rsp, (%rdi)\n"
        "  mov %rsi, %rsp\n"
        "swrun_restore:\n"
        "  ldmxcsr (%rsp)\n"
        "  fnstsw %ax; test %al, %al; jz 1f; fnclex\n" // this and fldcw are slow, and seldom needed
        "1:fnstcw 6(%rsp); movzwl 6(%rsp), %eax; cmp 4(%rsp), %ax; je 2f; fldcw 4(%rsp)\n"
        "2:add $8, %rsp\n"
        "  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "  ret\n"
        "swrun_enter:\n"
        "  .cfi_startproc\n"
        "  .cfi_undefined rip\n" // unwinding ends here
        "  pop %rdi; pop %rsi; pop %rdx; pop %rcx; pop %r8; pop %r9; pop %r11\n"
        "  call *%r11\n"
        "  mov %rax, %rdi\n"
        "  call swrun_returned\n"
        "  .cfi_endproc\n");

__attribute__((visibility("hidden"))) void swrun_enter(void), swrun_restore(void);

// The rounding and traps of the context that is suspended at sp.
uint64_t swrun_float_mode(uint64_t sp) { return ((struct frame *)sp)->float_mode; }

// A float_mode of 0 means the usual one. Only the MPE may flush denormals, so that is not handed on.
uint64_t swrun_first_frame(uint64_t top, uint64_t function, const uint64_t args[6], uint64_t float_mode) {
  struct first_frame *first = (struct first_frame *)(top & ~15ul) - 1;
  *first = (struct first_frame){
      .frame = {.float_mode = (float_mode & ~0x8040ul) ?: 0x37ful << 32 | 0x1f80, .pc = (uint64_t)swrun_enter},
      .function = function,
  };
  for (int i = 0; i < 6; i++) first->args[i] = args[i];
  return (uint64_t)first;
}

uint64_t swrun_signal_pc(const ucontext_t *state) { return state->uc_mcontext.gregs[REG_RIP]; }

uint64_t swrun_signal_sp(const ucontext_t *state) { return state->uc_mcontext.gregs[REG_RSP]; }

// A division traps by itself.
bool swrun_checks_divisor(const ucontext_t *state) {
  (void)state;
  return false;
}

// After a call to where there is no code, unwinding has to start from the caller.
void swrun_undo_call(ucontext_t *state) {
  state->uc_mcontext.gregs[REG_RIP] = *(uint64_t *)swrun_signal_sp(state);
  state->uc_mcontext.gregs[REG_RSP] += 8;
}

// The signal handler will return into the context that is suspended at sp.
void swrun_divert(ucontext_t *state, uint64_t sp) {
  state->uc_mcontext.gregs[REG_RSP] = sp;
  state->uc_mcontext.gregs[REG_RIP] = (uint64_t)swrun_restore;
}

// Where GCC cannot align the stack, as on arm64, it reaches a local of large alignment through a register, and
// tells no debugger where that lies. This works the place out from the frame, for the checks of transfers.
#include "plugin.h"

#include "rtl.h"

#include "memmodel.h"

#include "emit-rtl.h"

namespace swrun {

using Definitions = std::map<unsigned, rtx>; // by the number of a register

static rtx spelled_out(rtx value, const Definitions &known) {
  if (REG_P(value) && known.count(REGNO(value)))
    return known.at(REGNO(value));
  if (!BINARY_P(value))
    return value;
  return simplify_gen_binary(GET_CODE(value), GET_MODE(value), spelled_out(XEXP(value, 0), known),
                             spelled_out(XEXP(value, 1), known));
}

static bool is_from_frame(rtx value, const Definitions &known) {
  if (BINARY_P(value))
    return is_from_frame(XEXP(value, 0), known) && is_from_frame(XEXP(value, 1), known);
  return CONST_INT_P(value) || value == frame_pointer_rtx || (REG_P(value) && known.count(REGNO(value)));
}

static void learn(rtx target, rtx value, Definitions &known) {
  if (REG_P(target) && !HARD_REGISTER_P(target) && is_from_frame(value, known))
    known[REGNO(target)] = spelled_out(value, known);
  if (GET_CODE(target) != ZERO_EXTRACT || !CONST_INT_P(value))
    return;
  // A large constant is made 16 bits at a time.
  if (rtx so_far = spelled_out(XEXP(target, 0), known); CONST_INT_P(so_far)) {
    int shift = INTVAL(XEXP(target, 2));
    known[REGNO(XEXP(target, 0))] = GEN_INT((UINTVAL(so_far) & ~(0xfffful << shift)) | UINTVAL(value) << shift);
  }
}

// The form is (frame + a) >> n << n, plus a constant; image/locals.go reads that.
static void place_locals(tree block, const Definitions &known) {
  for (tree local = BLOCK_VARS(block); local; local = DECL_CHAIN(local)) {
    if (!VAR_P(local) || is_global_var(local) || !DECL_RTL_SET_P(local) || !MEM_P(DECL_RTL(local)) ||
        DECL_ALIGN(local) <= MAX_SUPPORTED_STACK_ALIGNMENT)
      continue;
    rtx address = spelled_out(XEXP(DECL_RTL(local), 0), known);
    if (reg_mentioned_p(frame_pointer_rtx, address))
      DECL_WRTL_CHECK(local)->decl_with_rtl.rtl = replace_equiv_address_nv(DECL_RTL(local), address);
  }
  for (tree inner = BLOCK_SUBBLOCKS(block); inner; inner = BLOCK_CHAIN(inner))
    place_locals(inner, known);
}

static const pass_data aligned_locals_data = {RTL_PASS, "swrun-aligned-locals", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0};

struct AlignedLocals : rtl_opt_pass {
  AlignedLocals() : rtl_opt_pass(aligned_locals_data, g) {}

  unsigned execute(function *body) override {
    enum { MOST_INSTRUCTIONS = 200 }; // the register is set before the function's own code
    Definitions known;
    int seen = 0;
    for (rtx_insn *insn = get_insns(); insn && seen < MOST_INSTRUCTIONS; insn = NEXT_INSN(insn), seen++)
      if (rtx set = NONDEBUG_INSN_P(insn) ? single_set(insn) : nullptr)
        learn(SET_DEST(set), SET_SRC(set), known);
    place_locals(DECL_INITIAL(body->decl), known);
    return 0;
  }
};

void register_aligned_locals(const char *plugin_name) {
  register_pass_info where = {new AlignedLocals, "vregs", 1, PASS_POS_INSERT_AFTER};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
}

} // namespace swrun

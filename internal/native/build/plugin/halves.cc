// The 16-bit floats of the SW26010pro's CPEs, in their two formats.
#include "plugin.h"

namespace swrun {
namespace {

bool file_has_halves;

// The host computes with halves by way of floats. So only their constants and conversions need change.
void make_halves_bfloat16(void *, void *) {
  if (!processor::is_the_pattern)
    error("swrun has %<-mslave-bf16%> only on x86-64, since other hosts convert halves in hardware");
  REAL_MODE_FORMAT(HFmode) = &arm_bfloat_half_format;
  if (!asm_out_file)
    return;
  for (auto [mode, name] : {std::pair{"sf", "float"}, {"df", "double"}, {"xf", "extended"}})
    fprintf(asm_out_file, "\t.set __extendhf%s2, swrun_bfloat16_to_%s\n\t.set __trunc%shf2, swrun_bfloat16_from_%s\n",
            mode, name, mode, name);
}

// Files of one format share a section group. The two groups clash over their symbol.
void write_format_of_halves(void *, void *) {
  if (!file_has_halves || !options.slave || !asm_out_file)
    return;
  const char *symbol = "halves.need_mslave_bf16_in_all_files_or_none";
  fprintf(asm_out_file,
          "\t.pushsection .rodata.halves, \"aG\", @progbits, halves.format%d, comdat\n"
          "\t.globl %s\n\t.hidden %s\n%s:\n\t.popsection\n",
          options.bfloat16, symbol, symbol, symbol);
}

bool is_half(tree value) { return value && element_mode(TREE_TYPE(value)) == HFmode; }

} // namespace

void examine_halves(gimple *statement) {
  for (unsigned i = 0; gimple_has_ops(statement) && i < gimple_num_ops(statement); i++)
    if (tree operand = gimple_op(statement, i); operand && TREE_TYPE(operand) && FLOAT_TYPE_P(TREE_TYPE(operand)))
      file_has_halves |= is_half(operand);
  gcall *call = dyn_cast<gcall *>(statement);
  tree callee = call ? gimple_call_fndecl(call) : NULL_TREE;
  if (!callee || !strstr(IDENTIFIER_POINTER(DECL_NAME(callee)), "printf"))
    return;
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    if (is_half(gimple_call_arg(call, i)))
      warning_at(gimple_location(call), 0, "what a half prints as is unpredictable; cast it to %<float%>");
}

void register_halves(const char *plugin_name) {
  if (options.bfloat16)
    register_callback(plugin_name, PLUGIN_START_UNIT, make_halves_bfloat16, nullptr);
  register_callback(plugin_name, PLUGIN_FINISH_UNIT, write_format_of_halves, nullptr);
}

} // namespace swrun

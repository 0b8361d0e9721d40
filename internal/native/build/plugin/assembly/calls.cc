// The stack, and calls between assembly and other code. The other half is glue/assembly.c.
#include "assembly.h"

#include "include/swrun_assembly.h"
#include "meter/meter.h"

namespace swrun::assembly {
namespace {

constexpr HOST_WIDE_INT stack_alignment = 64, largest_frame = 1 << 24;
constexpr int passed_on_stack = 8;

// How far an instruction lowers the stack pointer, or -1 if that is not a constant.
HOST_WIDE_INT lowering(const Instruction &next) {
  const std::vector<std::string> &operands = next.operands;
  if (register_number(result_of(next)) != stack_pointer || operands.size() < 2)
    return 0;
  if (next.name == "bic" || next.name == "and")
    return 4 * stack_alignment;
  if (next.name == "mov" || next.name == "bis" || next.name == "ldl") // it is put back
    return 0;
  tree amount = evaluate(split_address(operands[1]).offset);
  if (!amount)
    return next.name == "addl" ? 0 : -1;
  HOST_WIDE_INT bytes = std::clamp(tree_to_shwi(amount), -largest_frame, largest_frame);
  return std::max<HOST_WIDE_INT>(0, next.name == "subl" ? bytes : next.name == "ldih" ? -bytes * 65536 : -bytes);
}

// The letters are those of glue/assembly.c.
char letter_of(tree type) {
  HOST_WIDE_INT bytes = int_size_in_bytes(type);
  if (VOID_TYPE_P(type) || ((INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) && bytes <= 8))
    return bytes > 0 && bytes < 8 ? 'i' : 'l';
  if (SCALAR_FLOAT_TYPE_P(type))
    return bytes == 8 ? 'd' : bytes == 4 ? 'f' : '?';
  tree vector = COMPLETE_TYPE_P(type) ? meter::vector_in(type) : NULL_TREE;
  if (vector && TYPE_MODE(TREE_TYPE(vector)) == SFmode)
    return bytes == 16 ? 'F' : bytes == 32 ? 'G' : '?';
  return vector && bytes == 32 ? 'V' : vector && bytes == 64 ? 'W' : '?';
}

// A call tells more than a declaration, which may have no prototype.
std::string signature_of(cgraph_node *function) {
  tree type = TREE_TYPE(function->decl);
  std::string letters(1, letter_of(TREE_TYPE(type)));
  if (gcall *call = function->callers && !function->definition ? function->callers->call_stmt : nullptr) {
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
      letters += letter_of(TREE_TYPE(gimple_call_arg(call, i)));
  } else if (function->definition) {
    for (tree parameter = DECL_ARGUMENTS(function->decl); parameter; parameter = DECL_CHAIN(parameter))
      letters += letter_of(TREE_TYPE(parameter));
  } else {
    for (tree at = TYPE_ARG_TYPES(type); at && at != void_list_node; at = TREE_CHAIN(at))
      letters += letter_of(TREE_VALUE(at));
  }
  return letters;
}

tree weak_text(const std::string &symbol) {
  if (varpool_node *known = varpool_node::get_for_asmname(get_identifier(symbol.c_str())))
    return build_fold_addr_expr(known->decl);
  tree text = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(symbol.c_str()), char_type_node);
  SET_DECL_ASSEMBLER_NAME(text, DECL_NAME(text));
  TREE_PUBLIC(text) = DECL_EXTERNAL(text) = DECL_ARTIFICIAL(text) = DECL_WEAK(text) = TREE_ADDRESSABLE(text) = true;
  fprintf(asm_out_file, "\t.weak %s\n", symbol.c_str()); // GCC does so only for what the source declares
  varpool_node::get_create(text);
  return build_fold_addr_expr(text);
}

} // namespace

// The stack is a local array, with room for all that the code takes from it, and above that for arguments.
Frame make_frame(const std::vector<Instruction> &instructions) {
  HOST_WIDE_INT bytes = 0, below = 0;
  bool used = false, transfers = false;
  for (const Instruction &next : instructions) {
    if (lowering(next) < 0 || (bytes += lowering(next)) > largest_frame)
      return {NULL_TREE, &next};
    transfers |= next.name == "dma" || next.name == "rma";
    for (const std::string &operand : next.operands) {
      auto [offset, base] = split_address(operand);
      used |= register_number(base.empty() ? operand : base) == stack_pointer;
      tree distance = register_number(base) == stack_pointer && !lowering(next) ? evaluate(offset) : NULL_TREE;
      below = std::clamp(distance ? -tree_to_shwi(distance) : 0, below, largest_frame);
    }
  }
  if (!used)
    return {};
  bytes = ROUND_UP(bytes + below, stack_alignment);
  tree type = build_array_type_nelts(char_type_node, bytes + 8 * SWRUN_STACK_ARGUMENTS),
       stack = create_tmp_var(type, "stack");
  TREE_ADDRESSABLE(stack) = DECL_USER_ALIGN(stack) = true;
  SET_DECL_ALIGN(stack, stack_alignment * BITS_PER_UNIT);
  tree start = keep(fold_convert(view('w'), build_fold_addr_expr(stack)));
  if (transfers) // code sets only some fields of a descriptor, and counts on zeros in the rest
    emit(call_of("swrun_asm_clear", void_type_node, {start, word(bytes)}));
  return {keep(binary(PLUS_EXPR, start, word(bytes)))};
}

// What it is priced as, if it is a function of libm that takes one or two numbers and gives one.
const char *math_routine(const std::string &name) {
  std::string stem = name.back() == 'f' && name != "erf" ? name.substr(0, name.size() - 1) : name;
  bool plain =
      meter::is_among("sqrt cbrt exp exp2 expm1 log log2 log10 log1p pow sin cos tan asin acos atan atan2 sinh "
                      "cosh tanh erf erfc hypot fmod floor ceil",
                      stem);
  return plain ? meter::math_kind(name) : nullptr;
}

// Calls a function by its name, or else through a pointer. Any but libm's is given integers.
tree call_outside(const std::string &name, tree pointer, tree stack, const std::function<tree(int, char)> &argument) {
  if (!name.empty() && math_routine(name)) {
    char size = name.back() == 'f' && name != "erf" ? 's' : 'd';
    return call_of(name, view(size), {argument(0, size), argument(1, size)});
  }
  std::vector<tree> words;
  for (int i = 0; i < SWRUN_REGISTER_ARGUMENTS; i++)
    words.push_back(argument(i, 'w'));
  for (int i = 0; stack && i < passed_on_stack; i++)
    words.push_back(keep(call_of("swrun_asm_peek", view('w'), {binary(PLUS_EXPR, stack, word(8 * i))})));
  std::string side = options.slave && !has_slave_prefix(name) ? "slave_" : "";
  tree signature = name.empty() ? null_pointer_node : weak_text(SWRUN_DEFINED + side + name), call;
  emit(call_of("swrun_asm_check_call", void_type_node, {signature}));
  if (name.empty()) {
    tree type = build_pointer_type(build_varargs_function_type_list(view('w'), view('w'), NULL_TREE));
    call = build_call_array_loc(input_location, view('w'), fold_convert(type, pointer), words.size(), words.data());
  } else {
    call = call_of(name, view('w'), words, true);
  }
  return call_of("swrun_asm_result", view('w'), {signature, keep(call)});
}

} // namespace swrun::assembly

// The host and the chip pass arguments differently, and a routine in assembly does not say what it takes.
// So each file says how it calls the functions of other files, and what its own take.
void swrun::write_signatures() {
  using namespace assembly;
  std::set<std::string> written;
  cgraph_node *function;
  FOR_EACH_FUNCTION(function) {
    tree decl = function->decl;
    std::string name = symbol_of(function);
    bool plain =
        std::all_of(name.begin(), name.end(), [](char c) { return ISIDNUM(c); }) && !startswith(name.c_str(), "_Z");
    if (!plain || !TREE_PUBLIC(decl) || fndecl_built_in_p(decl) || DECL_IN_SYSTEM_HEADER(decl) || is_routine(decl) ||
        startswith(name.c_str(), "swrun_") || function->alias)
      continue;
    std::string letters = signature_of(function);
    if (!function->definition && !function->callers && letters.size() == 1) // as a spawned function is often declared
      continue;
    std::string symbol = (function->definition ? SWRUN_DEFINED : SWRUN_CALLED) + name;
    if (written.insert(symbol).second)
      fprintf(
          asm_out_file,
          "\t.pushsection .swrun.text, \"a\"\n\t.weak %1$s\n\t.hidden %1$s\n%1$s:\t.string \"%2$s\"\n\t.popsection\n",
          symbol.c_str(), letters.c_str());
  }
}

// Turns the common inline assembly of Sunway programs into calls of the glue,
// loads and branches. All other assembly is refused.
#include "assembly.h"
#include "plugin.h"

#include "memmodel.h"

namespace swrun::assembly {

// The operands of the instructions that are calls of swrun_asm_NAME: r is the
// result, w a word, and i and o a whole register that is read or written.
static const std::map<std::string, std::string> served = {
    {"rtc", "r"},  {"rcid", "r"},  {"rcsr", "rw"}, {"wcsr", "ww"}, {"synr", "w"},  {"sync", "w"},  {"synp", "w"},
    {"getr", "o"}, {"getc", "o"}, {"putr", "iw"}, {"putc", "iw"}, {"dma", "iww"}, {"rma", "iww"},
};

// These make up a wait for a reply word.
static const std::map<std::string, tree_code> branches = {{"beq", EQ_EXPR}, {"bne", NE_EXPR}, {"blt", LT_EXPR},
                                                          {"ble", LE_EXPR}, {"bgt", GT_EXPR}, {"bge", GE_EXPR}};
static const std::map<std::string, tree_code> comparisons = {{"cmpeq", EQ_EXPR},   {"cmplt", LT_EXPR},
                                                             {"cmple", LE_EXPR},   {"subl", MINUS_EXPR},
                                                             {"subw", MINUS_EXPR}, {"xor", BIT_XOR_EXPR}};

class Translation {
public:
  explicit Translation(gasm *statement) : statement(statement), instructions(parse(gimple_asm_string(statement))) {}

  gimple_seq run() {
    read_operands();
    for (const Instruction &instruction : instructions)
      labels.push_back(instruction.name.empty() ? create_artificial_label(input_location) : NULL_TREE);
    for (; at < instructions.size(); at++)
      if (!translate(instructions[at]) || !understood) {
        refuse(input_location, instructions[at]);
        return nullptr;
      }
    for (auto [target, source] : results)
      add(build2(MODIFY_EXPR, TREE_TYPE(target), target, source.as(TREE_TYPE(target))));
    if (gimple_asm_clobbers_memory_p(statement))
      add_compiler_barrier();
    return code;
  }

private:
  gasm *statement;
  std::vector<Instruction> instructions;
  std::vector<tree> labels;
  size_t at = 0;
  bool understood = true;
  gimple_seq code = nullptr;
  std::map<std::string, Register> registers; // by name: %0, $1
  std::map<std::string, tree> addresses;     // of the operands in memory
  std::vector<std::pair<tree, Register>> results;

  void add(tree expression) { gimplify_and_add(expression, &code); }

  void add_compiler_barrier() {
    vec<tree, va_gc> *clobbers = nullptr;
    vec_safe_push(clobbers, build_tree_list(NULL_TREE, build_string(sizeof "memory", "memory")));
    gasm *barrier = gimple_build_asm_vec("", nullptr, nullptr, clobbers, nullptr);
    gimple_asm_set_volatile(barrier, true);
    gimple_seq_add_stmt(&code, barrier);
  }

  void read_operands() {
    unsigned outputs = gimple_asm_noutputs(statement);
    for (unsigned i = 0; i < outputs + gimple_asm_ninputs(statement); i++) {
      tree operand = i < outputs ? gimple_asm_output_op(statement, i) : gimple_asm_input_op(statement, i - outputs),
           value = TREE_VALUE(operand);
      std::string name = '%' + std::to_string(i), constraint = TREE_STRING_POINTER(TREE_VALUE(TREE_PURPOSE(operand)));
      if (strchr(constraint.c_str(), 'm') && !strchr(constraint.c_str(), 'r')) {
        addresses[name] = build_fold_addr_expr(value);
        continue;
      }
      auto same = registers.find('%' + constraint);
      Register held = same != registers.end() ? same->second : Register(TREE_TYPE(value));
      registers.emplace(name, held);
      held.set(i < outputs ? size_zero_node : value, &code);
      if (i < outputs)
        results.push_back({value, held});
    }
  }

  tree misunderstood() {
    understood = false;
    return build_zero_cst(uint64_type_node);
  }

  // A numbered register has no value until this statement gives it one.
  tree word(const std::string &operand) {
    if (auto found = registers.find(operand); found != registers.end())
      return found->second.word();
    char *end;
    unsigned long number = strtoul(operand == "$31" ? "0" : operand.c_str(), &end, 0);
    return *end || operand.empty() ? misunderstood() : build_int_cst(uint64_type_node, number);
  }

  tree signed_word(const std::string &operand) { return fold_convert(long_integer_type_node, word(operand)); }

  // OFFSET(BASE), either part alone, or an operand in memory.
  tree address(const std::string &operand) {
    if (addresses.count(operand))
      return fold_convert(uint64_type_node, unshare_expr(addresses[operand]));
    size_t open = operand.find('(');
    if (open == std::string::npos || operand.back() != ')')
      return word(operand);
    tree base = word(operand.substr(open + 1, operand.size() - open - 2));
    return open ? fold_build2(PLUS_EXPR, uint64_type_node, base, word(operand.substr(0, open))) : base;
  }

  Register destination(const std::string &operand) {
    bool numbered =
        operand.size() > 1 && operand[0] == '$' && operand.find_first_not_of("0123456789", 1) == std::string::npos;
    if (numbered && operand != "$31")
      registers.emplace(operand, Register(uint64_type_node));
    if (auto found = registers.find(operand); found != registers.end())
      return found->second;
    understood &= numbered;
    return Register(uint64_type_node);
  }

  void assign(const std::string &operand, tree value) { destination(operand).set(value, &code); }

  static Register vector_register() { return Register(double_type_node); }

  tree whole_register(const std::string &operand) {
    if (auto found = registers.find(operand); found != registers.end() && found->second.is_wide())
      return found->second.address();
    Register copy = vector_register();
    copy.set(word(operand), &code);
    return copy.address();
  }

  void call(const Instruction &instruction, const std::string &shape) {
    auto_vec<tree> arguments, types;
    Register received = shape == "o" ? destination(instruction.operands[0]) : Register(uint64_type_node);
    Register buffer = received.is_wide() ? received : vector_register();
    for (size_t i = shape[0] == 'r'; i < shape.size(); i++) {
      const std::string &operand = instruction.operands[i];
      arguments.safe_push(shape[i] == 'w'   ? word(operand)
                          : shape[i] == 'i' ? whole_register(operand)
                                            : buffer.address());
      types.safe_push(TREE_TYPE(arguments.last()));
    }
    tree type =
        build_function_type_array(shape[0] == 'r' ? uint64_type_node : void_type_node, types.length(), types.address());
    tree callee = build_fn_decl(("swrun_asm_" + instruction.name).c_str(), type);
    SET_DECL_ASSEMBLER_NAME(callee, DECL_NAME(callee));
    tree invocation = build_call_expr_loc_array(input_location, callee, arguments.length(), arguments.address());
    shape[0] == 'r' ? assign(instruction.operands[0], invocation) : add(invocation);
    if (shape == "o" && !received.is_wide())
      received.set(buffer.word(), &code);
  }

  // 1b is the nearest label 1 before this instruction, and 1f the nearest after.
  tree jump(const std::string &target) {
    int step = target.empty() || target.back() == 'b' ? -1 : 1;
    for (size_t i = at; i < labels.size(); i += step)
      if (labels[i] && instructions[i].text + (step < 0 ? 'b' : 'f') == target)
        return build1(GOTO_EXPR, void_type_node, labels[i]);
    return misunderstood();
  }

  static tree integer_type_of(const std::string &name) {
    return name.back() == 'w' ? integer_type_node : long_integer_type_node;
  }

  tree load(const std::string &name, tree from) {
    tree type = build_qualified_type(integer_type_of(name), TYPE_QUAL_VOLATILE),
         any = build_pointer_type(char_type_node);
    tree loaded = build2(MEM_REF, type, fold_convert(any, from), build_int_cst(any, 0));
    TREE_THIS_VOLATILE(loaded) = TREE_SIDE_EFFECTS(loaded) = true;
    return loaded;
  }

  static tree relaxed() { return build_int_cst(integer_type_node, MEMMODEL_RELAXED); }

  tree fetch_and_add(const std::string &name, tree counter) {
    tree builtin = builtin_decl_explicit(name == "faaw" ? BUILT_IN_ATOMIC_FETCH_ADD_4 : BUILT_IN_ATOMIC_FETCH_ADD_8);
    tree one = build_one_cst(TREE_TYPE(TREE_TYPE(builtin)));
    return fold_convert(
        integer_type_of(name),
        build_call_expr_loc(input_location, builtin, 3, fold_convert(ptr_type_node, counter), one, relaxed()));
  }

  tree compare(const std::string &name, const std::string &left, const std::string &right) {
    tree_code operation = comparisons.at(name);
    if (TREE_CODE_CLASS(operation) == tcc_comparison)
      return build2(operation, boolean_type_node, signed_word(left), signed_word(right));
    return fold_convert(integer_type_of(name), build2(operation, uint64_type_node, word(left), word(right)));
  }

  bool translate(const Instruction &instruction) {
    const std::string &name = instruction.name;
    const std::vector<std::string> &operands = instruction.operands;
    size_t count = operands.size();
    if (name.empty())
      add(build1(LABEL_EXPR, void_type_node, labels[at]));
    else if (served.count(name) && count == served.at(name).size())
      call(instruction, served.at(name));
    else if (name == "memb" && count == 0)
      add(build_call_expr_loc(input_location, builtin_decl_explicit(BUILT_IN_ATOMIC_THREAD_FENCE), 1, relaxed()));
    else if (name == "ldi" && count == 2)
      assign(operands[0], address(operands[1]));
    else if ((name == "ldw" || name == "ldl") && count == 2)
      assign(operands[0], load(name, address(operands[1])));
    else if ((name == "faaw" || name == "faal") && count == 2)
      assign(operands[0], fetch_and_add(name, address(operands[1])));
    else if (comparisons.count(name) && count == 3)
      assign(operands[2], compare(name, operands[0], operands[1]));
    else if (branches.count(name) && count == 2)
      add(build3(COND_EXPR, void_type_node,
                 build2(branches.at(name), boolean_type_node, signed_word(operands[0]), signed_word("0")),
                 jump(operands[1]), NULL_TREE));
    else if (name == "br" && count == 1)
      add(jump(operands[0]));
    else
      return false;
    return true;
  }
};

} // namespace swrun::assembly

void swrun::translate_assembly(gimple_stmt_iterator *at) {
  gasm *statement = as_a<gasm *>(gsi_stmt(*at));
  if (assembly::parse(gimple_asm_string(statement)).empty())
    return; // it speaks only to the compiler
  location_t location = std::exchange(input_location, gimple_location(statement));
  push_gimplify_context();
  gimple_seq code = assembly::Translation(statement).run();
  annotate_all_with_location(code, input_location);
  gbind *scope = gimple_build_bind(NULL_TREE, code, NULL_TREE);
  pop_gimplify_context(scope);
  gsi_replace(at, scope, false);
  input_location = location;
}

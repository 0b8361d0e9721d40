// Translates the asm statements of one function together, since they share its numbered registers and its labels.
#include "assembly.h"

namespace swrun::assembly {
namespace {

// The driver ends each routine with this label.
constexpr char routine_end[] = ".Lswrun_return";
constexpr size_t longest_cut_run = 96; // in instructions; each part describes them all

bool is_among(std::initializer_list<const char *> names, const std::string &name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool is_call(const Instruction &next) { return is_among({"bsr", "jsr", "call"}, next.name); }

// Instructions that follow each other with no way in or out, and the markers that stand for them.
class Run {
public:
  void add(const Step &step, bool accesses) {
    steps.push_back(step);
    uses_memory |= accesses;
  }

  void cut() {
    if (steps.size() >= longest_cut_run)
      return end();
    mark();
  }

  void end(bool loops = false) {
    mark();
    for (size_t part : parts) {
      marker_at(part).steps = steps;
      marker_at(part).loops = loops;
    }
    *this = Run();
  }

  int head = -1; // the label that it begins at

private:
  void mark() {
    if (marked < steps.size())
      parts.push_back(add_marker({Marker::code, 0, {}, marked, steps.size()}, NULL_TREE, uses_memory));
    marked = steps.size();
  }

  std::vector<Step> steps;
  std::vector<size_t> parts;
  size_t marked = 0;
  bool uses_memory = false;
};

class Translation {
public:
  explicit Translation(const std::vector<Statement> &statements) : statements(statements) {
    for (size_t i = 0; i < statements.size(); i++) {
      std::vector<Instruction> own = parse(gimple_asm_string(statements[i].source), i);
      locate(own, gimple_location(statements[i].source));
      for (Instruction &next : own)
        next.statement = i;
      instructions.insert(instructions.end(), own.begin(), own.end());
    }
    polls = find_polls(instructions);
    if (int end = find_label(instructions, 0, routine_end); end >= 0) {
      exit = label_at(end);
      mark_routine(current_function_decl);
    }
    for (size_t i = 0; i < instructions.size(); i++) {
      const Instruction &next = instructions[i];
      bool jumps = is_kind(next, "branch") || is_call(next) || next.name == "br" || next.name == "jmp";
      int target = jumps && !next.operands.empty() ? find_label(instructions, i, next.operands.back()) : -1;
      if (target >= 0)
        label_at(target);
      if (target >= 0 && is_call(next))
        returns[i] = create_artificial_label(next.where);
    }
  }

  void translate(gbind *start) {
    gbind *clearing;
    gimple_set_location(start, instructions[0].where);
    fill_gap(start, [&] {
      clearing = emit_gap();
      frame = make_frame(instructions);
      if (frame.top)
        registers.write(numbered(stack_pointer), frame.top, true);
    });
    if (frame.refused)
      refuse(*frame.refused, "the stack pointer may move only by constants, up to 16 MB");
    for (const Statement &statement : statements) {
      gimple_set_location(statement.replacement, instructions[at].where);
      fill_gap(statement.replacement, [&] { translate(statement); });
    }
    registers.finish(clearing);
    for (auto &[name, held] : registers.all)
      if (held.first_reader && !held.written && (!exit || name[0] != '$') && refused.empty())
        refuse(*held.first_reader, "nothing in this function sets " + name);
  }

private:
  const std::vector<Statement> &statements;
  std::vector<Instruction> instructions;
  std::set<size_t> polls;
  std::map<size_t, tree> labels, returns; // by the place of a label, and of a call to one
  tree exit = NULL_TREE;
  Frame frame;
  Registers registers;
  Run run;
  std::set<std::string> refused;

  // Of the present statement, by their names: %0, %1 and so on.
  std::map<std::string, Register *> operands;
  std::map<std::string, tree> constants, addresses;

  // Of the present instruction.
  size_t at = 0;
  Step step;
  bool narrow;
  std::string fault;

  tree label_at(size_t place) {
    tree &label = labels[place];
    return label = label ? label : create_artificial_label(instructions[place].where);
  }

  void refuse(const Instruction &instruction, const std::string &reason) {
    if (!refused.insert(instruction.name + reason).second)
      return;
    error_at(instruction.where, "swrun cannot simulate the instruction %qs", instruction.text.c_str());
    inform(instruction.where, "%s", reason.c_str());
  }

  tree misunderstood(const std::string &operand, tree type) {
    fault = "its operand " + operand + " is not of a kind that it takes";
    return build_zero_cst(type);
  }

  Register &numbered(int number) {
    return registers.named(number >= first_float ? "$f" + std::to_string(number - first_float)
                                                 : '$' + std::to_string(number));
  }

  void translate(const Statement &statement) {
    size_t end = at;
    while (end < instructions.size() && instructions[end].statement == instructions[at].statement)
      end++;
    std::vector<std::pair<tree, Register *>> results = bind_operands(statement, end);
    for (; at < end; at++) {
      input_location = instructions[at].where;
      translate(instructions[at]);
    }
    run.end();
    for (auto [target, from] : results)
      registers.store_operand(*from, target);
    if (gimple_asm_clobbers_memory_p(statement.source))
      add_marker({Marker::code}, NULL_TREE, true);
  }

  void load_operand(Register &to, tree value) {
    if (!registers.load_operand(to, value))
      refuse(instructions[at], "an operand does not fit in a register");
  }

  // Gives what is to be stored once the statement is done.
  std::vector<std::pair<tree, Register *>> bind_operands(const Statement &statement, size_t end) {
    std::vector<std::pair<tree, Register *>> results;
    std::set<int> fixed; // the numbered registers that it names
    for (size_t i = at; i < end; i++)
      for (const std::string &operand : instructions[i].operands)
        for (int number : {register_number(operand), register_number(split_address(operand).base)})
          fixed.insert({number, core() == mpe ? number + first_float : number});
    operands.clear(), constants.clear(), addresses.clear();
    gasm *source = statement.source;
    unsigned outputs = gimple_asm_noutputs(source);
    for (unsigned i = 0; i < outputs + gimple_asm_ninputs(source); i++) {
      tree operand = i < outputs ? gimple_asm_output_op(source, i) : gimple_asm_input_op(source, i - outputs),
           value = TREE_VALUE(operand);
      std::string name = '%' + std::to_string(i), constraint = TREE_STRING_POINTER(TREE_VALUE(TREE_PURPOSE(operand)));
      auto variable = std::find_if(statement.variables.begin(), statement.variables.end(),
                                   [&](auto entry) { return entry.second == value; });
      if (constraint.find('m') != std::string::npos && constraint.find_first_of("rf") == std::string::npos) {
        TREE_ADDRESSABLE(get_base_address(value)) |= DECL_P(get_base_address(value));
        addresses[name] = keep(fold_convert(view('w'), build_fold_addr_expr(value)));
      } else if (variable != statement.variables.end()) {
        operands[name] = &numbered(variable->first);
        fixed.insert(variable->first);
      } else {
        auto same = operands.find('%' + constraint);
        Register &held = same != operands.end() ? *same->second : registers.named(name + '.' + std::to_string(at));
        operands[name] = &held;
        if (i < outputs) {
          results.push_back({value, &held});
          registers.write(held, word(0), true);
        } else {
          load_operand(held, value);
        }
        if (TREE_CODE(value) == INTEGER_CST && constraint.find_first_of("rf0123456789") == std::string::npos)
          constants[name] = fold_convert(view('w'), value);
      }
    }
    for (auto [number, variable] : statement.variables)
      if (fixed.count(number) || exit) {
        load_operand(numbered(number), variable);
        if (!TREE_READONLY(variable))
          results.push_back({variable, &numbered(number)});
      }
    return results;
  }

  // Gives null for what is no register. The MPE has floating-point registers apart.
  Register *find_register(const std::string &operand, char letter) {
    if (auto found = operands.find(operand); found != operands.end() && !constants.count(operand))
      return found->second;
    int number = register_number(operand);
    return number < 0 ? nullptr
                      : &numbered(core() == mpe && letter != 'w' ? first_float + number % first_float : number);
  }

  static bool is_zero(const std::string &operand) {
    return register_number(operand) % first_float % 32 == zero_register;
  }

  tree read(Register &from, char letter) {
    step.reads.push_back(from.id);
    narrow &= from.narrow;
    from.first_reader = from.first_reader ? from.first_reader : &instructions[at];
    return registers.read(from, view(letter));
  }

  void write(Register &to, tree value) {
    registers.write(to, value);
    to.narrow = narrow;
  }

  // An expression of numbers, operands and the addresses of variables.
  tree number(const std::string &text) {
    tree value = evaluate(text, [&](const std::string &name) -> tree {
      if (constants.count(name))
        return constants[name];
      if (operands.count(name))
        return read(*operands[name], 'w');
      varpool_node *variable = varpool_node::get_for_asmname(get_identifier(name.c_str()));
      if (!variable)
        return NULL_TREE;
      narrow = false, TREE_ADDRESSABLE(variable->decl) = true;
      return build_fold_addr_expr(variable->decl);
    });
    return value ? fold_convert(view('w'), value) : misunderstood(text, view('w'));
  }

  tree source(const std::string &operand, char letter) {
    if (letter == 'n')
      return register_number(operand) < 0 ? number(operand) : misunderstood(operand, view('w'));
    if (is_zero(operand))
      return build_zero_cst(view(letter));
    if (Register *from = find_register(operand, letter))
      return read(*from, letter);
    if (letter == 'w')
      return number(operand);
    return letter == 'I' || letter == 'L' ? splat(view(letter), number(operand)) : misunderstood(operand, view(letter));
  }

  // The linker would split a symbol's address in two. Here the high part is all of it.
  tree address(const Instruction &next, const std::string &operand) {
    if (addresses.count(operand))
      return addresses[operand];
    auto [offset, base] = split_address(operand);
    if (next.relocation == "gpdisp")
      return word(0);
    if (is_among({"gprellow", "tprello"}, next.relocation))
      return source(base, 'w');
    if (is_among({"gprelhigh", "gprel", "literal", "tprelhi", "tprel", "gottprel"}, next.relocation))
      return binary(PLUS_EXPR, number(offset),
                    register_number(base) == register_number("$gp") ? word(0) : source(base, 'w'));
    if (!next.relocation.empty() && !startswith(next.relocation.c_str(), "lituse"))
      return misunderstood('!' + next.relocation, view('w'));
    tree distance = binary(MULT_EXPR, number(offset), word(next.name == "ldih" ? 65536 : 1));
    return binary(PLUS_EXPR, base.empty() ? word(0) : source(base, 'w'), distance);
  }

  // An address of 32 bits can only be in LDM.
  tree followed_address(const Instruction &next, const std::string &operand) {
    narrow = !addresses.count(operand);
    tree value = address(next, operand);
    return narrow && core() != mpe ? keep(call_of("swrun_asm_widen", view('w'), {value})) : value;
  }

  tree target(const std::string &operand) {
    int place = find_label(instructions, at, operand);
    if (place < 0)
      fault = "there is no label " + operand + " in this function";
    return label_at(std::max(place, 0));
  }

  void translate(const Instruction &next) {
    step = {"branch", {}, {}, 0, 0}, narrow = true, fault = "";
    if (next.name.empty()) {
      if (!labels.count(at))
        return;
      run.end();
      run.head = at;
      return emit(gimple_build_label(labels[at]));
    }
    if (const Definition *definition = definition_of(next))
      execute(next, *definition);
    else if (next.name == "ret")
      leave(next);
    else if ((is_call(next) || next.name == "br" || next.name == "jmp") && !next.operands.empty())
      jump(next);
    else
      fault = "its meaning on this core is not established; write it in C. The manual's page on assembly lists the "
              "instructions";
    if (!fault.empty())
      refuse(next, fault);
  }

  void execute(const Instruction &next, const Definition &definition) {
    std::string letters = definition.shape;
    size_t result = letters.find('>');
    if (result != std::string::npos)
      letters.erase(result, 1);
    if (letters.size() != next.operands.size()) {
      fault = "it takes " + std::to_string(letters.size()) + " operands";
      return;
    }
    bool loads_address = is_among({"literal", "gottprel"}, next.relocation);
    std::vector<tree> sources;
    for (size_t i = 0; i < letters.size(); i++) {
      const std::string &operand = next.operands[i];
      if (i != result)
        sources.push_back(letters[i] == 't'   ? target(operand)
                          : letters[i] == 'a' ? address(next, operand)
                          : letters[i] == 'm' ? followed_address(next, operand)
                                              : source(operand, letters[i]));
    }
    bool discards = result < letters.size() && is_zero(next.operands[result]);
    Register *to =
        result < letters.size() && !discards ? find_register(next.operands[result], letters[result]) : nullptr;
    if (result < letters.size() && !discards && !to)
      misunderstood(next.operands[result], view('w'));
    if (!fault.empty())
      return;
    price(next, definition, letters, to);
    if (discards && definition.flow == Flow::plain) // a load into the zero register only prefetches
      return;
    tree value =
        loads_address ? sources[0] : definition.meaning({sources, registers, next, bool(polls.count(at)), narrow});
    bool accesses = letters.find('m') != std::string::npos;
    narrow = is_among({"ldw", "vextw", "mulw"}, next.name) || (narrow && !accesses && definition.flow == Flow::plain);
    if (to)
      write(*to, fold_convert(view(letters[result]), keep(value)));
    else if (value)
      emit(value);
  }

  void price(const Instruction &next, const Definition &definition, const std::string &letters, Register *to) {
    if (!definition.kind)
      return;
    step.kind = definition.kind;
    step.lanes = letters.find_first_of("DSIL") != std::string::npos ? lanes() : 0;
    step.bytes = letters.find_first_of("sS") != std::string::npos ? 4 : 0;
    if (to)
      step.writes.push_back(to->id);
    run.add(step, letters.find('m') != std::string::npos);
    if (definition.flow == Flow::bus)
      run.cut();
    else if (definition.flow != Flow::plain)
      run.end(definition.flow == Flow::branch && find_label(instructions, at, next.operands.back()) == run.head);
  }

  void end_run(const char *kind) {
    step.kind = kind;
    run.add(step, false);
    run.end();
  }

  // The register that a call leaves its return address in, or a return takes it from.
  Register &link_of(const std::string &operand) {
    Register *link = find_register(operand, 'w');
    return link ? *link : numbered(return_address);
  }

  // A return address is the number of the call, or 0 for the routine's own caller.
  void leave(const Instruction &next) {
    if (!exit && returns.empty())
      fault = "an asm statement cannot return from its function";
    std::string link;
    for (const std::string &operand : next.operands)
      link += split_address(operand).base;
    tree number = registers.read(link_of(link), view('w'));
    end_run("branch");
    for (auto [call, label] : returns)
      emit(build3(COND_EXPR, void_type_node, compare(EQ_EXPR, number, word(call + 1)),
                  build1(GOTO_EXPR, void_type_node, label), NULL_TREE));
    if (exit)
      emit(gimple_build_goto(exit));
  }

  void jump(const Instruction &next) {
    const std::string &name = next.operands.back();
    if (int place = find_label(instructions, at, name); place >= 0) {
      end_run("branch");
      if (is_call(next))
        registers.write(link_of(next.operands[0]), word(at + 1));
      emit(gimple_build_goto(label_at(place)));
      if (is_call(next))
        emit(gimple_build_label(returns[at]));
      return;
    }
    std::string pointer;
    for (const std::string &operand : next.operands)
      pointer += split_address(operand).base;
    bool named = ISIDST(name[0]);
    if (is_call(next) ? !named && pointer.empty() : !named || !exit)
      fault = "there is no label " + name + " in this function";
    else
      call(named ? name : "", named ? NULL_TREE : source(pointer, 'w'));
    if (!is_call(next) && exit)
      emit(gimple_build_goto(exit));
  }

  void call(const std::string &name, tree pointer) {
    const char *math = name.empty() ? nullptr : math_routine(name);
    end_run(math ? math : "call");
    int floats = core() == mpe ? first_float : 0;
    tree stack = frame.top ? registers.read(numbered(stack_pointer), view('w')) : NULL_TREE;
    tree result = call_outside(name, pointer, stack, [&](int i, char letter) {
      return registers.read(numbered(16 + i + (letter == 'w' ? 0 : floats)), view(letter));
    });
    narrow = false;
    write(numbered(math ? floats : 0), result);
  }
};

} // namespace

void translate(const std::vector<Statement> &statements, gbind *start) { Translation(statements).translate(start); }

} // namespace swrun::assembly

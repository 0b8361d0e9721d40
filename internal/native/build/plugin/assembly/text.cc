// Splits assembly into labels and instructions, and carries out the directives that shape them.
#include "assembly.h"

namespace swrun::assembly {
namespace {

constexpr size_t most_instructions = 100000;
constexpr int deepest_nesting = 64;

std::string trimmed(const std::string &text) {
  size_t first = text.find_first_not_of(" \t\r");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

std::vector<std::string> split(const std::string &text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);)
    parts.push_back(trimmed(part));
  return parts;
}

size_t end_of_name(const std::string &text, size_t from = 0) {
  return std::find_if_not(text.begin() + from, text.end(), is_in_name) - text.begin();
}

std::string without_block_comments(std::string text) {
  for (size_t open = text.find("/*"); open != std::string::npos; open = text.find("/*", open + 1))
    if (size_t close = text.find("*/", open + 2); close != std::string::npos)
      text.replace(open, close + 2 - open, " ");
  return text;
}

// Puts the statement's number for %=, and drops the letters of %c0 and %r0, which change only how they are printed.
std::string with_plain_operands(std::string text, size_t number) {
  for (size_t at = text.find('%'); at != std::string::npos; at = text.find('%', at + 1))
    if (text[at + 1] == '=')
      text.replace(at, 2, std::to_string(number));
    else if ((text[at + 1] == 'c' || text[at + 1] == 'r') && ISDIGIT(text[at + 2]))
      text.erase(at + 1, 1);
  return text;
}

void add_statement(std::vector<Instruction> &instructions, Instruction next, std::string text) {
  for (size_t end; (end = end_of_name(text)) > 0 && trimmed(text.substr(end))[0] == ':';) {
    next.text = text.substr(0, end);
    instructions.push_back(next);
    text = trimmed(text.substr(text.find(':') + 1));
  }
  if (text.empty())
    return;
  next.text = text;
  if (size_t end = end_of_name(text); end > 0 && trimmed(text.substr(end))[0] == '=')
    text = ".set " + text.replace(text.find('='), 1, ",");
  if (size_t mark = text.find('!'); mark != std::string::npos && ISALPHA(text[mark + 1])) {
    next.relocation = text.substr(mark + 1, end_of_name(text, mark + 1) - mark - 1);
    text.resize(mark);
  }
  next.name = text.substr(0, std::max<size_t>(1, text.find_first_of(" \t$%(")));
  for (std::string operand : split(trimmed(text.substr(next.name.size())), ',')) {
    operand.erase(std::remove_if(operand.begin(), operand.end(), [](char c) { return ISSPACE(c); }), operand.end());
    next.operands.push_back(operand);
  }
  for (char &c : next.name)
    c = TOLOWER(c);
  if (next.name == "ldgp") // the assembler's short form for the two instructions of !gpdisp
    next.name = "ldi", next.relocation = "gpdisp";
  instructions.push_back(next);
}

std::vector<Instruction> read_statements(const std::string &text) {
  std::vector<Instruction> instructions;
  Instruction place;
  for (const std::string &line : split(without_block_comments(text), '\n')) {
    if (line.size() > 2 && line[0] == '#' && ISDIGIT(line[2]) && line.back() == '"') {
      size_t quote = line.find('"');
      place.line = atoi(line.c_str() + 2);
      place.file = line.substr(quote + 1, line.size() - quote - 2);
      continue;
    }
    size_t end = std::min({line.find('#'), line.find("//"), line.find('"')}); // only data has strings
    for (const std::string &statement : split(line.substr(0, end), ';'))
      add_statement(instructions, place, statement);
    place.line++;
  }
  return instructions;
}

// A directive that it cannot carry out stays, to be refused as an instruction.
class Directives {
public:
  explicit Directives(std::vector<Instruction> written) : written(std::move(written)) {}

  std::vector<Instruction> run() {
    expand(0, written.size(), 0);
    return expanded;
  }

private:
  std::vector<Instruction> written, expanded;
  std::map<std::string, std::string> symbols;

  static bool opens(const std::string &name) { return name == ".rept" || startswith(name.c_str(), ".if"); }

  static bool changes_nothing(const std::string &name) {
    return startswith(name.c_str(), ".cfi_") ||
           strstr(" .align .p2align .balign .set .arch .file .loc .frame .mask .fmask .prologue .eflag .ent .end .type "
                  ".size .globl .global .weak .hidden .extern .ident .text ",
                  (" " + name + " ").c_str());
  }

  // The .else, .endif or .endr that belongs to a directive.
  size_t partner_of(size_t i, size_t end) const {
    for (int depth = 0; ++i < end;) {
      const std::string &name = written[i].name;
      bool closes = name == ".endr" || name == ".endif";
      if (depth == 0 && (closes || name == ".else"))
        break;
      depth += opens(name) - closes;
    }
    return i;
  }

  std::string substituted(const std::string &operand) const {
    std::string text;
    for (size_t at = 0; at < operand.size();) {
      std::string token = operand.substr(at, std::max<size_t>(1, end_of_name(operand, at) - at));
      at += token.size();
      auto found = symbols.find(token);
      text += found == symbols.end() ? token : found->second;
    }
    return text;
  }

  // How often a block is assembled, or -1 if that cannot be told.
  HOST_WIDE_INT repeats(const Instruction &opener) const {
    if (opener.operands.size() != 1)
      return -1;
    if (opener.name == ".ifdef" || opener.name == ".ifndef")
      return symbols.count(opener.operands[0]) == (opener.name == ".ifdef");
    tree value = evaluate(substituted(opener.operands[0]));
    if (!value || (opener.name != ".rept" && opener.name != ".if"))
      return -1;
    return opener.name == ".if" ? !integer_zerop(value) : tree_to_shwi(value);
  }

  // Gives the place of the block's last directive, or `end` if it cannot be carried out.
  size_t expand_block(size_t i, size_t end, int depth) {
    HOST_WIDE_INT count = repeats(written[i]);
    size_t middle = partner_of(i, end);
    size_t last = middle < end && written[middle].name == ".else" ? partner_of(middle, end) : middle;
    if (count < 0 || count > HOST_WIDE_INT(most_instructions) || last == end || depth == deepest_nesting)
      return end;
    for (HOST_WIDE_INT n = 0; n < count && work <= most_instructions; n++, work++)
      expand(i + 1, middle, depth + 1);
    if (count == 0)
      expand(middle + 1, last, depth + 1);
    return count > 0 && work > most_instructions ? end : last;
  }

  void expand(size_t i, size_t end, int depth) {
    for (; i < end; i++) {
      Instruction next = written[i];
      if (opens(next.name)) {
        if ((i = expand_block(i, end, depth)) == end)
          expanded.push_back(next);
      } else if ((next.name == ".set" || next.name == ".equ") && next.operands.size() == 2) {
        std::string text = substituted(next.operands[1]);
        tree value = evaluate(text);
        symbols[next.operands[0]] = value ? std::to_string(tree_to_shwi(value)) : text;
      } else if (next.name.empty() || !changes_nothing(next.name)) {
        for (std::string &operand : next.operands)
          operand = substituted(operand);
        expanded.push_back(next);
        work += depth > 0;
      }
    }
  }

  size_t work = 0;
};

// The assembler's precedence, which is not C's.
struct Operator {
  const char *text;
  int level;
  tree_code code;
};
constexpr int levels = 4;
constexpr Operator operators[] = {
    {"<<", 3, LSHIFT_EXPR},   {">>", 3, RSHIFT_EXPR}, {"*", 3, MULT_EXPR},    {"/", 3, TRUNC_DIV_EXPR},
    {"%", 3, TRUNC_MOD_EXPR}, {"|", 2, BIT_IOR_EXPR}, {"&", 2, BIT_AND_EXPR}, {"^", 2, BIT_XOR_EXPR},
    {"+", 1, PLUS_EXPR},      {"-", 1, MINUS_EXPR},   {"==", 0, EQ_EXPR},     {"!=", 0, NE_EXPR},
    {"<=", 0, LE_EXPR},       {">=", 0, GE_EXPR},     {"<", 0, LT_EXPR},      {">", 0, GT_EXPR},
};

struct Expression {
  const std::string &text;
  const std::function<tree(const std::string &)> &lookup;
  size_t at = 0;

  bool take(const char *token) {
    bool found = text.compare(at, strlen(token), token) == 0;
    at += found ? strlen(token) : 0;
    return found;
  }

  tree term(int depth) {
    if (depth > deepest_nesting || at == text.size())
      return NULL_TREE;
    if (char sign = text[at]; take("-") || take("~") || take("+")) {
      tree value = term(depth + 1);
      tree_code code = sign == '-' ? NEGATE_EXPR : sign == '~' ? BIT_NOT_EXPR : NOP_EXPR;
      return value ? fold_build1(code, long_integer_type_node, value) : value;
    }
    if (take("(")) {
      tree value = sum(0, depth + 1);
      return take(")") ? value : NULL_TREE;
    }
    std::string name = text.substr(at, end_of_name(text, at + 1) - at);
    at += name.size();
    char *end;
    bool in_binary = startswith(name.c_str(), "0b") && name.size() > 2;
    uint64_t number = strtoul(name.c_str() + 2 * in_binary, &end, 2 * in_binary);
    tree value = !*end ? word(number) : lookup ? lookup(name) : NULL_TREE;
    return value ? build_signed(value) : value;
  }

  static tree build_signed(tree value) {
    return TREE_CODE(value) == INTEGER_CST ? build_int_cst(long_integer_type_node, TREE_INT_CST_LOW(value))
                                           : fold_convert(long_integer_type_node, value);
  }

  tree sum(int level, int depth) {
    if (level == levels)
      return term(depth);
    tree value = sum(level + 1, depth);
    while (value) {
      auto next = std::find_if(std::begin(operators), std::end(operators),
                               [&](const Operator &o) { return o.level == level && take(o.text); });
      if (next == std::end(operators))
        break;
      tree right = sum(level + 1, depth);
      value = right ? fold_build2(next->code, long_integer_type_node, value, right) : right;
    }
    return value;
  }
};

} // namespace

bool is_in_name(char c) { return ISALNUM(c) || c == '_' || c == '.' || c == '$'; }

std::vector<Instruction> parse(const std::string &text, size_t number) {
  return Directives(read_statements(with_plain_operands(text, number))).run();
}

tree evaluate(const std::string &text, const std::function<tree(const std::string &)> &lookup) {
  Expression expression{text, lookup};
  tree value = expression.sum(0, 0);
  bool whole = value && expression.at == text.size();
  return whole && (lookup || TREE_CODE(value) == INTEGER_CST) ? value : NULL_TREE;
}

// OFFSET(BASE), or either part alone.
MemoryOperand split_address(const std::string &operand) {
  size_t open = operand.rfind('(');
  if (open == std::string::npos || operand.back() != ')' || !strchr("$%", operand[open + 1]))
    return {operand, ""};
  return {open ? operand.substr(0, open) : "0", operand.substr(open + 1, operand.size() - open - 2)};
}

int register_number(const std::string &operand) {
  static const std::map<std::string, int> named = {{"$fp", 15},
                                                   {"$ra", return_address},
                                                   {"$pv", 27},
                                                   {"$at", 28},
                                                   {"$gp", 29},
                                                   {"$sp", stack_pointer},
                                                   {"$zero", zero_register}};
  if (auto found = named.find(operand); found != named.end())
    return found->second;
  size_t digits = operand.find_first_of("0123456789");
  if (digits == std::string::npos || operand.size() > digits + 2 ||
      operand.find_first_not_of("0123456789", digits) != std::string::npos)
    return -1;
  std::string prefix = operand.substr(0, digits);
  int number = atoi(operand.c_str() + digits);
  if (number >= (core() == second_cpe ? 64 : 32) || (prefix != "$" && prefix != "$r" && prefix != "$f"))
    return -1;
  return prefix == "$f" && core() == mpe ? first_float + number : number;
}

} // namespace swrun::assembly

// The scalar instructions. They are Alpha's, under the names of Sw64: w is 32 bits, and l is 64.
#include "assembly.h"

#include "ldm_addresses.h"

namespace swrun::assembly {
namespace {

using Values = const std::vector<tree> &;
using X = const Operands &;

tree as_signed(tree value) {
  return INTEGRAL_TYPE_P(TREE_TYPE(value)) ? fold_convert(signed_type_for(TREE_TYPE(value)), value) : value;
}

tree inverted(tree value) { return fold_build1(BIT_NOT_EXPR, TREE_TYPE(value), value); }
tree negated(tree value) { return fold_build1(NEGATE_EXPR, TREE_TYPE(value), value); }
tree masked(tree value, uint64_t mask) { return binary(BIT_AND_EXPR, value, word(mask)); }

tree builtin(built_in_function doubles, built_in_function floats, std::vector<tree> arguments) {
  tree callee = builtin_decl_explicit(TREE_TYPE(arguments[0]) == float_type_node ? floats : doubles);
  return build_call_expr_loc_array(input_location, callee, arguments.size(), arguments.data());
}

tree square_root(tree a) {
  if (VECTOR_TYPE_P(TREE_TYPE(a)))
    return each_lane(TREE_TYPE(a), [&](int i) { return square_root(lane(a, i)); });
  return builtin(BUILT_IN_SQRT, BUILT_IN_SQRTF, {a});
}

Lanewise by(tree_code code) {
  return [=](Values v) { return binary(code, v[0], v[1]); };
}

Lanewise by_inverse(tree_code code) {
  return [=](Values v) { return binary(code, v[0], inverted(v[1])); };
}

// Truth is what the chip's simd.h gives.
Lanewise float_test(tree_code code) {
  return [=](Values v) {
    tree truth = build_real(double_type_node, options.chip == "sw26010" ? dconst2 : dconst1);
    return choose(compare(code, v[0], v[1]), truth, build_zero_cst(double_type_node));
  };
}

// The masked bits come from the first, flipped as told, and the rest from the second.
Lanewise splice(uint64_t mask, uint64_t flip) {
  return [=](Values v) {
    tree high = masked(binary(BIT_XOR_EXPR, reinterpret(view('w'), v[0]), word(flip)), mask);
    return reinterpret(double_type_node, binary(BIT_IOR_EXPR, high, masked(reinterpret(view('w'), v[1]), ~mask)));
  };
}

// The chip's LDM addresses have 32 bits, and survive such arithmetic. So must the host's.
tree low_word(X x, tree value) {
  if (x.narrow || core() == mpe)
    return sign_extended(value);
  value = keep(value);
  tree in_ldm = compare(LT_EXPR, binary(MINUS_EXPR, value, word(SWRUN_LDM_BASE)), word(SWRUN_LDM_BYTES));
  return choose(in_ldm, value, sign_extended(value));
}

// A byte of ones for each of 8 bits.
tree byte_mask(tree bits) {
  tree mask = word(0);
  for (int i = 0; i < 8; i++)
    mask = binary(BIT_IOR_EXPR, mask,
                  binary(MULT_EXPR, masked(binary(RSHIFT_EXPR, bits, word(i)), 1), word(255ul << 8 * i)));
  return mask;
}

void define_integers(Table &table) {
  auto add = [&](const std::string &names, Meaning meaning, const char *kind = "int") {
    define(table, names, {"ww>w", kind, meaning});
  };
  for (auto [name, code] : {std::pair{"add", PLUS_EXPR}, {"sub", MINUS_EXPR}})
    for (auto [prefix, scale] : {std::pair{"", 1}, {"s4", 4}, {"s8", 8}}) {
      auto sum = [code = code, scale = scale](X x) { return binary(code, binary(MULT_EXPR, x[0], word(scale)), x[1]); };
      add(prefix + std::string(name) + "l", sum);
      add(prefix + std::string(name) + "w", [=](X x) { return low_word(x, sum(x)); });
    }
  add(
      "mull", [](X x) { return binary(MULT_EXPR, x[0], x[1]); }, "intmul");
  add(
      "mulw", [](X x) { return sign_extended(binary(MULT_EXPR, x[0], x[1])); }, "intmul");
  add(
      "umulh",
      [](X x) {
        tree product = binary(MULT_EXPR, fold_convert(unsigned_intTI_type_node, x[0]), x[1]);
        return fold_convert(view('w'), binary(RSHIFT_EXPR, product, word(64)));
      },
      "intmul");
  for (auto [name, code] : {std::pair{"eq", EQ_EXPR}, {"lt", LT_EXPR}, {"le", LE_EXPR}}) {
    add(std::string("cmp") + name, [code = code](X x) { return compare(code, as_signed(x[0]), x[1]); });
    if (code != EQ_EXPR)
      add(std::string("cmpu") + name, [code = code](X x) { return compare(code, x[0], x[1]); });
  }
  for (const Operation &operation : logic())
    add(operation.name, [=](X x) { return operation.value(x.sources); });
  add("sll", [](X x) { return binary(LSHIFT_EXPR, x[0], masked(x[1], 63)); });
  add("srl", [](X x) { return binary(RSHIFT_EXPR, x[0], masked(x[1], 63)); });
  add("sra", [](X x) { return binary(RSHIFT_EXPR, as_signed(x[0]), masked(x[1], 63)); });
  add("zap", [](X x) { return binary(BIT_AND_EXPR, x[0], inverted(byte_mask(x[1]))); });
  add("zapnot", [](X x) { return binary(BIT_AND_EXPR, x[0], byte_mask(x[1])); });
  add("cmpgeb", [](X x) {
    tree bits = word(0);
    for (int i = 0; i < 8; i++) {
      tree test = compare(GE_EXPR, masked(x[0], 255ul << 8 * i), masked(x[1], 255ul << 8 * i));
      bits = binary(BIT_IOR_EXPR, bits, binary(LSHIFT_EXPR, fold_convert(view('w'), test), word(i)));
    }
    return bits;
  });
  for (const auto &[name, holds] : conditions())
    define(table, "sel" + name, {"www>w", "int", [holds = holds](X x) { return choose(holds(x[0]), x[1], x[2]); }});
}

// These take a field of 1, 2, 4 or 8 bytes out of the low or the high of two words, or put it in.
void define_fields(Table &table) {
  auto low = [](X x) { return binary(MULT_EXPR, masked(x[1], 7), word(8)); };
  auto spilled = [=](X x, tree value) { // what a shift to the left would push out
    return binary(RSHIFT_EXPR, binary(RSHIFT_EXPR, value, word(1)), binary(MINUS_EXPR, word(63), low(x)));
  };
  for (auto [size, bits] : {std::pair{"b", 0xfful}, {"h", 0xfffful}, {"w", 0xfffffffful}, {"l", ~0ul}}) {
    auto add = [&, size = size](const char *stem, Meaning meaning) {
      define(table, std::string(stem) + size, {"ww>w", "int", meaning});
    };
    uint64_t mask = bits;
    add("extl", [=](X x) { return masked(binary(RSHIFT_EXPR, x[0], low(x)), mask); });
    add("exth", [=](X x) { return masked(binary(LSHIFT_EXPR, x[0], masked(negated(low(x)), 63)), mask); });
    add("insl", [=](X x) { return binary(LSHIFT_EXPR, masked(x[0], mask), low(x)); });
    add("insh", [=](X x) { return spilled(x, masked(x[0], mask)); });
    add("maskl", [=](X x) { return binary(BIT_AND_EXPR, x[0], inverted(binary(LSHIFT_EXPR, word(mask), low(x)))); });
    add("maskh", [=](X x) { return binary(BIT_AND_EXPR, x[0], inverted(spilled(x, word(mask)))); });
  }
}

void define_moves(Table &table) {
  auto add = [&](const char *names, Meaning meaning) { define(table, names, {"w>w", "int", meaning}); };
  auto count = [](built_in_function counter) {
    return [=](X x) {
      tree bits = fold_convert(view('w'), builtin(counter, counter, {x[0]}));
      return counter == BUILT_IN_POPCOUNTL ? bits : choose(compare(EQ_EXPR, x[0], word(0)), word(64), bits);
    };
  };
  add("mov", [](X x) { return x[0]; });
  add("not", [](X x) { return inverted(x[0]); });
  add("negl", [](X x) { return negated(x[0]); });
  add("negw", [](X x) { return sign_extended(negated(x[0])); });
  add("sextb", [](X x) { return fold_convert(signed_char_type_node, x[0]); });
  add("sexth", [](X x) { return fold_convert(short_integer_type_node, x[0]); });
  add("sextw", [](X x) { return low_word(x, x[0]); });
  add("ctpop", count(BUILT_IN_POPCOUNTL));
  add("ctlz", count(BUILT_IN_CLZL));
  add("cttz", count(BUILT_IN_CTZL));
  define(table, "clr", {">w", "int", [](X) { return word(0); }});
  define(table, "ldi ldih", {">wa", "int", [](X x) { return x[0]; }});
  define(table, "nop unop", {"", "int", [](X) { return NULL_TREE; }});
  define(table, "fnop", {"", "select", [](X) { return NULL_TREE; }});
}

void define_memory(Table &table) {
  struct Access {
    const char *loads, *stores, *letter;
    tree *type;
    uint64_t mask = ~0ul;
  };
  for (Access access : {Access{"ldbu", "stb", "w", &unsigned_char_type_node},
                        {"ldhu", "sth", "w", &short_unsigned_type_node},
                        {"ldw", "stw", "w", &integer_type_node},
                        {"ldl", "stl", "w", &uint64_type_node},
                        {"ldl_u", "stl_u", "w", &uint64_type_node, ~7ul},
                        {"flds lds", "fsts sts", "s", &float_type_node},
                        {"fldd ldd", "fstd std", "d", &double_type_node}}) {
    define(table, access.loads, {'>' + std::string(access.letter) + 'm', "load", [=](X x) {
                                   tree type =
                                       x.polls ? build_qualified_type(*access.type, TYPE_QUAL_VOLATILE) : *access.type;
                                   tree loaded = memory_at(masked(x[0], access.mask), type);
                                   TREE_THIS_VOLATILE(loaded) = TREE_SIDE_EFFECTS(loaded) = x.polls;
                                   return loaded;
                                 }});
    define(table, access.stores, {std::string(access.letter) + 'm', "store", [=](X x) {
                                    return build2(MODIFY_EXPR, *access.type,
                                                  memory_at(masked(x[1], access.mask), *access.type),
                                                  fold_convert(*access.type, x[0]));
                                  }});
  }
  define(table, "fillcs s_fillcs e_fillcs fillde s_fillde fillde_e", {"a", "load", [](X) { return NULL_TREE; }});
}

void define_floats(Table &table) {
  auto same = [](X x) { return x[0]; };
  for (const Operation &operation : float_arithmetic())
    for (char size : {'s', 'd'})
      define(table, 'f' + operation.name + size,
             {std::string(operation.sources, size) + '>' + size, operation.kind,
              [=](X x) { return operation.value(x.sources); }});
  for (const Operation &operation : float_choices())
    define(table, 'f' + operation.name,
           {std::string(operation.sources, 'd') + ">d", "select", [=](X x) { return operation.value(x.sources); }});
  define(table, "fmov", {"d>d", "select", same});
  define(table, "fclr", {">d", "select", [](X) { return build_zero_cst(double_type_node); }});
  define(table, "fcvtsd", {"s>d", "convert", same});
  define(table, "fcvtds", {"d>s", "convert", same});
  // On the MPE both sides of these are floating-point registers.
  auto integer = [](X x) { return reinterpret(long_integer_type_node, x[0]); };
  define(table, "fcvtld", {"d>d", "convert", integer});
  define(table, "fcvtls", {"d>s", "convert", integer});
  for (auto [name, rounding] : {std::pair{"fcvtdl", BUILT_IN_RINT},
                                {"fcvtdl_z", BUILT_IN_TRUNC},
                                {"fcvtdl_p", BUILT_IN_CEIL},
                                {"fcvtdl_n", BUILT_IN_FLOOR}})
    define(table, name, {"d>d", "convert", [rounding = rounding](X x) {
                           tree whole =
                               fold_build1(FIX_TRUNC_EXPR, long_integer_type_node, builtin(rounding, rounding, {x[0]}));
                           return reinterpret(double_type_node, whole);
                         }});
  define(table, "ifmovd", {"w>d", "select", [](X x) { return reinterpret(double_type_node, x[0]); }});
  define(table, "fimovd", {"d>w", "select", integer});
  define(table, "ifmovs",
         {"w>s", "select", [](X x) { return reinterpret(float_type_node, fold_convert(integer_type_node, x[0])); }});
  define(table, "fimovs", {"s>w", "select", [](X x) { return reinterpret(integer_type_node, x[0]); }});
}

void define_branches(Table &table) {
  auto jump = [](tree label) { return build1(GOTO_EXPR, void_type_node, label); };
  for (const auto &[name, holds] : conditions()) {
    Meaning meaning = [=, holds = holds](X x) {
      return build3(COND_EXPR, void_type_node, holds(x[0]), jump(x[1]), NULL_TREE);
    };
    define(table, "b" + name, {"wt", "branch", meaning, Flow::branch});
    if (name.size() == 2)
      define(table, "fb" + name, {"dt", "branch", meaning, Flow::branch});
  }
}

} // namespace

tree sign_extended(tree value) { return fold_convert(view('w'), fold_convert(integer_type_node, value)); }

// The meter makes one instruction of the host out of a vector's.
tree multiply_add(tree a, tree b, tree c) {
  tree type = TREE_TYPE(a);
  if (!VECTOR_TYPE_P(type))
    return builtin(BUILT_IN_FMA, BUILT_IN_FMAF, {a, b, c});
  if (!options.verdicts)
    return build_call_expr_internal_loc(input_location, IFN_FMA, type, 3, a, b, c);
  a = keep(a), c = keep(c);
  return each_lane(type, [&](int i) { return multiply_add(lane(a, i), lane(b, i), lane(c, i)); });
}

// Tests of one value. Those with three letters are of its lowest bit.
const std::map<std::string, std::function<tree(tree)>> &conditions() {
  auto sign = [](tree_code code) {
    return [=](tree value) { return compare(code, as_signed(value), build_zero_cst(TREE_TYPE(value))); };
  };
  auto bit = [](tree_code code) { return [=](tree value) { return compare(code, masked(value, 1), word(0)); }; };
  static const std::map<std::string, std::function<tree(tree)>> all = {
      {"eq", sign(EQ_EXPR)}, {"ne", sign(NE_EXPR)}, {"lt", sign(LT_EXPR)}, {"le", sign(LE_EXPR)},
      {"gt", sign(GT_EXPR)}, {"ge", sign(GE_EXPR)}, {"lbc", bit(EQ_EXPR)}, {"lbs", bit(NE_EXPR)}};
  return all;
}

std::vector<Operation> logic() {
  return {{"and", "int", 2, by(BIT_AND_EXPR)},
          {"bis", "int", 2, by(BIT_IOR_EXPR)},
          {"or", "int", 2, by(BIT_IOR_EXPR)},
          {"xor", "int", 2, by(BIT_XOR_EXPR)},
          {"bic", "int", 2, by_inverse(BIT_AND_EXPR)},
          {"andnot", "int", 2, by_inverse(BIT_AND_EXPR)},
          {"ornot", "int", 2, by_inverse(BIT_IOR_EXPR)},
          {"eqv", "int", 2, by_inverse(BIT_XOR_EXPR)}};
}

// These take whole vectors too.
std::vector<Operation> float_arithmetic() {
  return {{"add", "add", 2, by(PLUS_EXPR)},
          {"sub", "add", 2, by(MINUS_EXPR)},
          {"mul", "mul", 2, by(MULT_EXPR)},
          {"div", "div", 2, by(RDIV_EXPR)},
          {"sqrt", "sqrt", 1, [](Values v) { return square_root(v[0]); }},
          {"ma", "fma", 3, [](Values v) { return multiply_add(v[0], v[1], v[2]); }},
          {"ms", "fma", 3, [](Values v) { return multiply_add(v[0], v[1], negated(v[2])); }},
          {"nma", "fma", 3, [](Values v) { return multiply_add(negated(v[0]), v[1], v[2]); }},
          {"nms", "fma", 3, [](Values v) { return multiply_add(negated(v[0]), v[1], negated(v[2])); }}};
}

// These take doubles, as which a register holds floats too.
std::vector<Operation> float_choices() {
  constexpr uint64_t sign = 1ul << 63;
  std::vector<Operation> all = {{"cpys", "select", 2, splice(sign, 0)},
                                {"cpysn", "select", 2, splice(sign, sign)},
                                {"cpyse", "select", 2, splice(~0ul << 52, 0)},
                                {"cmpeq", "select", 2, float_test(EQ_EXPR)},
                                {"cmplt", "select", 2, float_test(LT_EXPR)},
                                {"cmple", "select", 2, float_test(LE_EXPR)},
                                {"cmpun", "select", 2, float_test(UNORDERED_EXPR)}};
  for (const auto &[name, holds] : conditions())
    if (name.size() == 2)
      all.push_back({"sel" + name, "select", 3, [holds = holds](Values v) { return choose(holds(v[0]), v[1], v[2]); }});
  return all;
}

void define_scalars(Table &table) {
  define_integers(table);
  define_fields(table);
  define_moves(table);
  define_memory(table);
  define_floats(table);
  define_branches(table);
}

} // namespace swrun::assembly

// The vector instructions. Each does what the operation of simd.h with its name does, and takes its operands in that
// order.
#include "assembly.h"

namespace swrun::assembly {
namespace {

using Values = const std::vector<tree> &;
using X = const Operands &;

Meaning lane_by_lane(Lanewise value) {
  return [=](X x) {
    return each_lane(TREE_TYPE(x[0]), [&](int i) {
      std::vector<tree> scalars;
      for (tree source : x.sources)
        scalars.push_back(VECTOR_TYPE_P(TREE_TYPE(source)) ? keep(lane(source, i)) : source);
      return value(scalars);
    });
  };
}

Meaning whole(Lanewise value) {
  return [=](X x) { return value(x.sources); };
}

tree bits_of(tree value, int from, int count) {
  return binary(BIT_AND_EXPR, binary(RSHIFT_EXPR, value, word(from)), word((1ul << count) - 1));
}

void define_vector_floats(Table &table) {
  for (const Operation &operation : float_arithmetic())
    for (char size : {'S', 'D'})
      define(table, 'v' + operation.name + char(TOLOWER(size)),
             {std::string(operation.sources, size) + '>' + size, operation.kind, whole(operation.value)});
  for (const Operation &operation : float_choices()) {
    Definition definition{std::string(operation.sources, 'D') + ">D", "select", lane_by_lane(operation.value)};
    std::string name = operation.name;
    if (name == "selne" || name == "selgt" || name == "selge")
      continue;
    for (const char *size : {"", "s", "d"}) {
      if (!startswith(name.c_str(), "cmp"))
        define(table, 'v' + name + size, definition);
      if (!startswith(name.c_str(), "cpy"))
        define(table, "vf" + name + size, definition);
    }
  }
  define(table, "vfmov", {"D>D", "select", [](X x) { return x[0]; }});
}

void define_vector_integers(Table &table) {
  auto as_int = [](tree value) { return fold_convert(integer_type_node, value); };
  auto add = [&](const std::string &name, const char *shape, Meaning meaning) {
    define(table, name, {shape, "int", meaning});
  };
  for (auto [name, code] : {std::pair{"vadd", PLUS_EXPR}, {"vsub", MINUS_EXPR}}) {
    Meaning sum = [code = code](X x) { return binary(code, x[0], x[1]); };
    add(name + std::string("w"), "II>I", sum);
    add(name + std::string("l"), "LL>L", sum);
  }
  for (const Operation &operation : logic())
    add('v' + operation.name + " v" + operation.name + 'w', "II>I", whole(operation.value));
  for (auto [name, code] : {std::pair{"eqw", EQ_EXPR}, {"ltw", LT_EXPR}, {"lew", LE_EXPR}}) {
    add(std::string("vcmp") + name, "II>I",
        lane_by_lane([=, code = code](Values v) { return compare(code, as_int(v[0]), v[1]); }));
    if (code != EQ_EXPR)
      add(std::string("vcmpu") + name, "II>I",
          lane_by_lane([code = code](Values v) { return compare(code, v[0], v[1]); }));
  }
  for (std::string name : {"eq", "lt", "le", "lbc"})
    add("vsel" + name + 'w', "III>I",
        lane_by_lane([=](Values v) { return choose(conditions().at(name)(v[0]), v[1], v[2]); }));
  // The SW26010pro's CPE has a count for each lane. The MPE takes a count in a register from other bits.
  for (auto [name, code] :
       {std::pair{"vsllw", LSHIFT_EXPR}, {"vsrlw", RSHIFT_EXPR}, {"vsraw", RSHIFT_EXPR}, {"vrolw", LROTATE_EXPR}}) {
    bool keeps_sign = !strcmp(name, "vsraw");
    Meaning shift = lane_by_lane(
        [=, code = code](Values v) { return binary(code, keeps_sign ? as_int(v[0]) : v[0], bits_of(v[1], 0, 5)); });
    define(table, name, {"II>I", "int", shift, Flow::plain, second_cpe});
    define(table, name, {"Iw>I", "int", shift, Flow::plain, first_cpe});
    define(table, name, {"In>I", "int", shift, Flow::plain, mpe});
  }
}

// A shift of the whole register, by a count modulo its width.
Meaning shift_whole(bool left) {
  return [=](X x) {
    tree words = keep(bits_of(x[1], 6, exact_log2(lanes()))), bits = keep(bits_of(x[1], 0, 6));
    tree_code onwards = left ? LSHIFT_EXPR : RSHIFT_EXPR, back = left ? RSHIFT_EXPR : LSHIFT_EXPR;
    auto source = [&](int i) {
      tree index = keep(binary(left ? MINUS_EXPR : PLUS_EXPR, word(i), words));
      return choose(compare(LT_EXPR, index, word(lanes())), lane(x[0], index), word(0));
    };
    return each_lane(view('L'), [&](int i) {
      tree carried =
          binary(back, binary(back, source(left ? i - 1 : i + 1), word(1)), binary(MINUS_EXPR, word(63), bits));
      return binary(BIT_IOR_EXPR, binary(onwards, source(i), bits), carried);
    });
  };
}

// Each word of the result is one of those of two registers, chosen by the next few bits of a third.
tree shuffle_words(X x) {
  int bits = exact_log2(4 * lanes());
  tree low = fold_convert(unsigned_intTI_type_node, lane(x[2], 0)),
       high = fold_convert(unsigned_intTI_type_node, lane(x[2], 1));
  tree picks = keep(binary(BIT_IOR_EXPR, low, binary(LSHIFT_EXPR, high, word(64))));
  return build3(VEC_PERM_EXPR, view('I'), x[0], x[1],
                each_lane(view('I'), [&](int i) { return bits_of(picks, i * bits, bits); }));
}

void define_shuffles(Table &table) {
  constexpr int cpes = first_cpe | second_cpe;
  auto add = [&](const char *names, const char *shape, Meaning meaning, int cores = any_core) {
    define(table, names, {shape, "shuffle", meaning, Flow::plain, cores});
  };
  Meaning insert = [](X x) {
    tree type = TREE_TYPE(x[1]), index = keep(bits_of(x[2], 0, exact_log2(lanes_in(type))));
    return each_lane(type, [&](int i) {
      return choose(compare(EQ_EXPR, index, word(i)), fold_convert(TREE_TYPE(type), x[0]), lane(x[1], i));
    });
  };
  // The MPE keeps a 32-bit integer in other bits of a floating-point register.
  add("vinsw", "wIw>I", insert, cpes);
  add(
      "vextw", "Iw>w", [](X x) { return sign_extended(lane(x[0], x[1])); }, cpes);
  add(
      "vcpyw", "w>I", [](X x) { return splat(view('I'), x[0]); }, cpes);
  add("vinsf vinsfd vinsfs", "dDw>D", insert);
  add("vextf vextfd vextfs", "Dw>d", [](X x) { return lane(x[0], x[1]); });
  add("vcpyf vcpyfd vcpyfs", "d>D", [](X x) { return splat(view('D'), x[0]); });
  add(
      "vshff", "DDw>D",
      [](X x) { return each_lane(view('D'), [&](int i) { return lane(x[i < 2], bits_of(x[2], 2 * i, 2)); }); },
      first_cpe);
  add("vshfw", "IIL>I", shuffle_words);
  define(table, "sllow", {"Lw>L", "int", shift_whole(true), Flow::plain, first_cpe});
  define(table, "srlow", {"Lw>L", "int", shift_whole(false), Flow::plain, first_cpe});
}

void define_vector_memory(Table &table) {
  for (char size : {'S', 'D'}) {
    std::string letter(1, size), suffix(1, TOLOWER(size));
    define(table, "vld" + suffix, {'>' + letter + 'm', "load", [=](X x) { return memory_at(x[0], view(size)); }});
    define(table, "vst" + suffix, {letter + 'm', "store", [=](X x) {
                                     return build2(MODIFY_EXPR, view(size), memory_at(x[1], view(size)), x[0]);
                                   }});
  }
  for (auto [name, shape] : {std::pair{"ldse", ">Sm"}, {"ldde", ">Dm"}, {"ldwe", ">Im"}})
    define(table, name, {shape, "load", [letter = shape[1]](X x) {
                           return splat(view(letter), memory_at(x[0], TREE_TYPE(view(letter))));
                         }});
}

} // namespace

void define_vectors(Table &table) {
  define_vector_floats(table);
  define_vector_integers(table);
  define_shuffles(table);
  define_vector_memory(table);
}

} // namespace swrun::assembly

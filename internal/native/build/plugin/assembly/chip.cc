// The instructions that reach beyond a core's own registers and memory. Most are calls of the glue.
#include "assembly.h"

#include "memmodel.h"

namespace swrun::assembly {
namespace {

using X = const Operands &;

constexpr int all_others = 8; // as the destination of a message

tree served(const std::string &name, const std::vector<tree> &arguments, tree result = void_type_node) {
  return call_of("swrun_asm_" + name, result, arguments);
}

tree relaxed() { return build_int_cst(integer_type_node, MEMMODEL_RELAXED); }

tree fetch_and_add(built_in_function adder, tree counter) {
  tree callee = builtin_decl_explicit(adder), one = build_one_cst(TREE_TYPE(TREE_TYPE(callee)));
  return build_call_expr_loc(input_location, callee, 3, fold_convert(ptr_type_node, counter), one, relaxed());
}

void define_bus(Table &table) {
  for (std::string bus : {"r", "c"}) {
    auto send = [=](X x, tree value, tree to) { return served("put" + bus, {x.address_of(value), to}); };
    auto broadcast = [=](X x, tree loaded) {
      emit(send(x, loaded, word(all_others)));
      return loaded;
    };
    define(table, "put" + bus, {"Dw", "store", [=](X x) { return send(x, x[0], x[1]); }, Flow::bus});
    define(table, "get" + bus,
           {">D", "load",
            [=](X x) {
              emit(served("get" + bus, {x.registers.buffer()}));
              return memory_at(x.registers.buffer(), build_aligned_type(view('D'), BITS_PER_UNIT));
            },
            Flow::bus});
    define(table, "vld" + bus,
           {">Dm", "load", [=](X x) { return broadcast(x, keep(memory_at(x[0], view('D')))); }, Flow::bus, first_cpe});
    define(table, "ldde" + bus,
           {">Dm", "load", [=](X x) { return broadcast(x, splat(view('D'), memory_at(x[0], view('d')))); }, Flow::bus,
            first_cpe});
  }
}

// vlenma takes the product of one lane and a vector from a sum, and moves on to the next lane at an interval.
// vlenmas also stores the result, and moves the address on by a step.
const char store_address[] = "control register 0x90", store_step[] = "control register 0x91",
           interval[] = "control register 0x92", products[] = "the count of control register 0x92";

tree multiply_by_lane(X x) {
  tree count = x.state(products), period = binary(PLUS_EXPR, x.state(interval), word(1));
  x.set_state(products, binary(PLUS_EXPR, count, word(1)));
  tree factor = fold_build1(NEGATE_EXPR, view('d'), lane(x[0], binary(TRUNC_DIV_EXPR, count, period)));
  return keep(multiply_add(splat(view('D'), factor), x[1], x[2]));
}

tree multiply_by_lane_and_store(X x) {
  tree sum = multiply_by_lane(x), address = x.state(store_address);
  emit(build2(MODIFY_EXPR, view('D'), memory_at(address, view('D')), sum));
  x.set_state(store_address, binary(PLUS_EXPR, address, x.state(store_step)));
  return sum;
}

// The other control registers set the profiling counters up, which are not modelled.
tree write_control_register(X x) {
  for (auto [number, name] : {std::pair{0x90, store_address}, {0x91, store_step}, {0x92, interval}})
    if (tree_int_cst_equal(x[1], word(number)))
      x.set_state(name, x[0]);
  if (tree_int_cst_equal(x[1], word(0x92)))
    x.set_state(products, word(0));
  return NULL_TREE;
}

} // namespace

void define_chip(Table &table) {
  auto add = [&](const char *names, const char *shape, Meaning meaning) {
    define(table, names, {shape, "int", meaning, Flow::served});
  };
  add("rtc rcid", ">w", [](X x) { return served(x.instruction.name, {}, view('w')); });
  add("rcsr", ">ww", [](X x) { return served("rcsr", x.sources, view('w')); });
  add("synr sync synp", "w", [](X x) { return served(x.instruction.name, x.sources); });
  add("dma rma", "Lww", [](X x) { return served(x.instruction.name, {x.address_of(x[0]), x[1], x[2]}); });
  add("memb", "", [](X) {
    return build_call_expr_loc(input_location, builtin_decl_explicit(BUILT_IN_ATOMIC_THREAD_FENCE), 1, relaxed());
  });
  add("faaw", ">wm", [](X x) { return sign_extended(fetch_and_add(BUILT_IN_ATOMIC_FETCH_ADD_4, x[0])); });
  add("faal", ">wm", [](X x) { return fetch_and_add(BUILT_IN_ATOMIC_FETCH_ADD_8, x[0]); });
  define(table, "wcsr", {"ww", "int", write_control_register});
  define(table, "vlenma", {"DDD>D", "fma", multiply_by_lane, Flow::plain, second_cpe});
  define(table, "vlenmas", {"DDD>D", "fma", multiply_by_lane_and_store, Flow::plain, second_cpe});
  define_bus(table);
  // A routine of an assembly file begins with this.
  define(table, "swrun_stack_arguments", {"ww", nullptr, [](X x) { return served("stack_arguments", x.sources); }});
}

} // namespace swrun::assembly

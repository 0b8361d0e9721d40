// Sorts statements by how they are metered, and traces library routines.
#include "meter.h"

namespace swrun::meter {
namespace {

// Larger copies of a whole structure or array become calls of memcpy or memset.
constexpr HOST_WIDE_INT largest_inline_copy = 256;
constexpr unsigned routine_arguments = 6;

bool begins(const std::string &text, const char *prefix) { return text.rfind(prefix, 0) == 0; }

// The simulator can price these from their arguments alone, at any later time.
bool has_explicit_length(const std::string &name) {
  return is_among("memcpy mempcpy memmove memset bzero bcopy", name);
}

bool is_routine(const std::string &name) {
  if (begins(name, "_gfortran_"))
    return !begins(name, "_gfortran_st_") && !begins(name, "_gfortran_transfer_");
  return has_explicit_length(name) ||
         is_among("memcmp bcmp memchr strlen strnlen strcpy stpcpy strncpy strcat strncat strcmp strncmp strcasecmp "
                  "strncasecmp strchr strrchr strstr strspn strcspn strpbrk strdup strndup",
                  name);
}

bool is_bulk_copy(gimple *stmt) {
  return gimple_assign_single_p(stmt) && gimple_store_p(stmt) && !gimple_clobber_p(stmt) &&
         int_size_in_bytes(TREE_TYPE(gimple_assign_lhs(stmt))) > largest_inline_copy;
}

Role role_of_call(gcall *call) {
  if (is_atomic(call))
    return Role::ordered;
  if (gimple_call_internal_p(call) || math_kind(call))
    return Role::plain;
  tree callee = gimple_call_fndecl(call);
  if (!callee)
    return Role::call;
  if (is_inexpensive_builtin(callee) || begins(symbol_of(callee), "__builtin_"))
    return Role::plain;
  bool returns = !gimple_call_noreturn_p(call);
  return returns && DECL_EXTERNAL(callee) && is_routine(callee_of(call)) ? Role::routine : Role::call;
}

tree pointer_to(tree ref) {
  Address address = address_of(ref, nullptr);
  return address.traced ? size_binop(PLUS_EXPR, address.base, size_int(address.offset)) : size_zero_node;
}

} // namespace

tree as_word(tree value) {
  bool fits = value && is_gimple_val(value) && (INTEGRAL_TYPE_P(TREE_TYPE(value)) || POINTER_TYPE_P(TREE_TYPE(value)));
  return fits ? value : size_zero_node;
}

bool is_among(const char *words, const std::string &word) {
  return (" " + std::string(words) + " ").find(" " + word + " ") != std::string::npos;
}

// The class of instruction that a function of libm, in any precision, is priced as.
const char *math_kind(std::string name) {
  static const std::map<std::string, const char *> kinds = [] {
    std::map<std::string, const char *> kinds;
    for (auto [kind, names] : {
             std::pair{"select", "fabs fmin fmax fdim copysign xorsign signbit isnan isinf finite"},
             {"convert", "floor ceil trunc round roundeven rint nearbyint lround llround lrint llrint iround irint "
                         "ifloor lfloor llfloor iceil lceil llceil ldexp scalbn scalb logb ilogb frexp modf nextafter"},
             {"fma", "fma __muldc3 __mulsc3"},
             {"div", "fmod remainder remquo __divdc3 __divsc3"},
             {"sqrt", "sqrt hypot cabs"},
             {"powi", "powi _gfortran_pow_r8_i8 _gfortran_pow_r4_i8 _gfortran_pow_i4_i4 _gfortran_pow_i8_i8"},
             {"exp", "exp exp2 exp10 expm1"},
             {"log", "log log2 log10 log1p"},
             {"pow", "pow cbrt cpow cexp clog csqrt"},
             {"trig", "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh sincos cexpi erf erfc "
                      "tgamma lgamma j0 j1 jn y0 y1 yn carg csin ccos ctan csinh ccosh ctanh"},
         }) {
      std::istringstream words(names);
      for (std::string word; words >> word;)
        for (const char *precision : {"", "f", "l"})
          kinds[word + precision] = kind;
    }
    return kinds;
  }();
  std::transform(name.begin(), name.end(), name.begin(), [](char c) { return TOLOWER(c); });
  auto found = kinds.find(begins(name, "__builtin_") ? name.substr(strlen("__builtin_")) : name);
  return found == kinds.end() ? nullptr : found->second;
}

const char *math_kind(gcall *call) {
  if (gimple_call_internal_p(call))
    return math_kind(internal_fn_name(gimple_call_internal_fn(call)));
  tree callee = gimple_call_fndecl(call);
  bool library = callee && (fndecl_built_in_p(callee) || DECL_IN_SYSTEM_HEADER(callee) || DECL_ARTIFICIAL(callee));
  return library && DECL_EXTERNAL(callee) ? math_kind(symbol_of(callee)) : nullptr;
}

// The symbol called, with _FORTIFY_SOURCE's __memcpy_chk read as memcpy.
std::string callee_of(gcall *call) {
  tree callee = gimple_call_fndecl(call);
  std::string name = callee ? symbol_of(callee) : "";
  bool fortified = name.size() > 6 && begins(name, "__") && name.substr(name.size() - 4) == "_chk";
  return fortified ? name.substr(2, name.size() - 6) : name;
}

Role role_of(gimple *stmt) {
  if (gcall *call = dyn_cast<gcall *>(stmt))
    return role_of_call(call);
  if (is_bulk_copy(stmt))
    return Role::routine;
  for (Reference reference : references_of(stmt))
    if (TREE_THIS_VOLATILE(reference.ref) && !is_private(reference.ref))
      return Role::ordered;
  return Role::plain;
}

// A routine's record follows it, and holds its result and its first arguments.
void plan_routine(Plan &plan, gimple *stmt) {
  std::string name;
  std::vector<tree> words;
  std::vector<std::string> variables;
  if (gcall *call = dyn_cast<gcall *>(stmt)) {
    name = callee_of(call);
    words = {as_word(gimple_call_lhs(call))};
    for (unsigned i = 0; i < std::min(gimple_call_num_args(call), routine_arguments); i++) {
      words.push_back(as_word(gimple_call_arg(call, i)));
      variables.push_back(argument_name(call, gimple_call_arg(call, i)));
    }
  } else {
    tree to = gimple_assign_lhs(stmt), from = gimple_assign_rhs1(stmt);
    name = gimple_assign_load_p(stmt) ? "memcpy" : "memset";
    words = {size_zero_node, pointer_to(to), pointer_to(from), TYPE_SIZE_UNIT(TREE_TYPE(to))};
    variables = {variable_name(to), variable_name(from)};
  }
  words.resize(1 + routine_arguments, size_zero_node);
  std::string site = site_at("routine", location_of(stmt), gimple_bb(stmt)->loop_father)
                         .text("callee", name)
                         .list("variables", variables)
                         .str();
  bool inspected = !has_explicit_length(name), check = !inspected && must_check(plan, 1 + words.size());
  plan.edits.push_back([=](Tracer &tracer) {
    tracer.record(site, words, check);
    if (inspected)
      tracer.drain(); // while its strings or array descriptors are as it left them
    tracer.place_after(stmt);
  });
}

} // namespace swrun::meter

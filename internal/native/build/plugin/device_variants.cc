// Resolves declare variant with kind(host) or kind(nohost). One function serves the MPE and the CPEs,
// so a call of a base function asks where it runs, and GCC chooses a variant for each answer.
#include "plugin.h"

namespace swrun {

static const char *const BASE = "omp declare variant base";

// GCC's parsers forget a variant for nohost, unless this names some device.
static const char *const DEVICES = "OFFLOAD_TARGET_NAMES";

static bool is_word(tree leaf, const char *word) {
  return (TREE_CODE(leaf) == IDENTIFIER_NODE && id_equal(leaf, word)) ||
         (TREE_CODE(leaf) == STRING_CST && strcmp(TREE_STRING_POINTER(leaf), word) == 0);
}

// A selector is nested lists, whose layout differs between releases.
static bool mentions(tree selector, const char *word) {
  if (!selector || TREE_CODE(selector) != TREE_LIST)
    return selector && is_word(selector, word);
  return mentions(TREE_PURPOSE(selector), word) || mentions(TREE_VALUE(selector), word) ||
         mentions(TREE_CHAIN(selector), word);
}

static tree with_any_for(tree selector, const char *word) {
  if (!selector || TREE_CODE(selector) != TREE_LIST) {
    if (!selector || !is_word(selector, word))
      return selector;
    return TREE_CODE(selector) == STRING_CST ? build_string(sizeof "any", "any") : get_identifier("any");
  }
  return tree_cons(with_any_for(TREE_PURPOSE(selector), word), with_any_for(TREE_VALUE(selector), word),
                   with_any_for(TREE_CHAIN(selector), word));
}

static bool is_variant_for(tree attribute, const char *kind) {
  return is_attribute_p(BASE, get_attribute_name(attribute)) && mentions(TREE_VALUE(TREE_VALUE(attribute)), kind);
}

static bool depends_on_device(tree function) {
  for (tree each = DECL_ATTRIBUTES(function); each; each = TREE_CHAIN(each))
    if (is_variant_for(each, "host") || is_variant_for(each, "nohost"))
      return true;
  return false;
}

// A function's attributes as they are where one kind holds and the other does not.
static tree attributes_for(tree attributes, const char *kind, const char *other) {
  if (!attributes)
    return NULL_TREE;
  tree rest = attributes_for(TREE_CHAIN(attributes), kind, other), value = TREE_VALUE(attributes);
  if (is_variant_for(attributes, other))
    return rest;
  if (is_variant_for(attributes, kind))
    value = tree_cons(TREE_PURPOSE(value), with_any_for(TREE_VALUE(value), kind), TREE_CHAIN(value));
  return tree_cons(TREE_PURPOSE(attributes), value, rest);
}

static void add_call(tree call, tree result, const char *kind, const char *other, gimple_seq *sequence) {
  tree base = get_callee_fndecl(call), attributes = DECL_ATTRIBUTES(base);
  call = unshare_expr(call);
  CALL_EXPR_RETURN_SLOT_OPT(call) = false;
  DECL_ATTRIBUTES(base) = attributes_for(attributes, kind, other);
  gimplify_and_add(result ? build2(MODIFY_EXPR, TREE_TYPE(result), result, call) : call, sequence);
  DECL_ATTRIBUTES(base) = attributes;
}

static tree ask_for_host(location_t at, gimple_seq *sequence) {
  tree query = build_fn_decl("omp_is_initial_device", build_function_type_list(integer_type_node, NULL_TREE));
  TREE_READONLY(query) = true; // so that it leaves loops
  tree answer = create_tmp_var(integer_type_node);
  gimplify_assign(answer, build_call_expr_loc(at, query, 0), sequence);
  return answer;
}

// A GCC without offloading has forgotten such variants already, and would run the base function on the CPEs.
static void refuse_lost_variants() {
  if (!ENABLE_OFFLOADING && maybe_get_identifier("nohost") && maybe_get_identifier("omp declare variant variant"))
    error_at(UNKNOWN_LOCATION,
             "%s has a variant for %<kind(nohost)%>, which this GCC drops since it was built without offloading; "
             "set %<SWRUN_GCC%> to another, or make that variant the base and give it one for %<kind(host)%>",
             main_input_filename);
}

static int (*language_gimplify)(tree *, gimple_seq *, gimple_seq *);

static int gimplify_variant_call(tree *expression, gimple_seq *before, gimple_seq *after) {
  static bool parsed;
  if (!parsed && symtab->state != PARSING) {
    parsed = unsetenv(DEVICES) == 0;
    refuse_lost_variants();
  }
  tree call = *expression, base = TREE_CODE(call) == CALL_EXPR ? get_callee_fndecl(call) : NULL_TREE;
  if (!base || !depends_on_device(base))
    return language_gimplify(expression, before, after);

  location_t at = EXPR_LOC_OR_LOC(call, input_location);
  tree type = TREE_TYPE(call);
  if (TREE_ADDRESSABLE(type)) {
    sorry_at(at, "%qD has a variant for %<host%> or %<nohost%>, and returns an object that is not trivially copied",
             base);
    return GS_ERROR;
  }
  for (int i = 0; i < call_expr_nargs(call); i++)
    if (gimplify_arg(&CALL_EXPR_ARG(call, i), before, at, false) == GS_ERROR)
      return GS_ERROR;

  tree result = VOID_TYPE_P(type) ? NULL_TREE : create_tmp_var(TYPE_MAIN_VARIANT(type));
  tree host = create_artificial_label(at), device = create_artificial_label(at), end = create_artificial_label(at);
  tree on_host = ask_for_host(at, before);
  gimple_seq_add_stmt(before, gimple_build_cond(NE_EXPR, on_host, integer_zero_node, host, device));
  gimple_seq_add_stmt(before, gimple_build_label(host));
  add_call(call, result, "host", "nohost", before);
  gimple_seq_add_stmt(before, gimple_build_goto(end));
  gimple_seq_add_stmt(before, gimple_build_label(device));
  add_call(call, result, "nohost", "host", before);
  gimple_seq_add_stmt(before, gimple_build_label(end));
  *expression = result;
  return GS_ALL_DONE;
}

void register_device_variants() {
  setenv(DEVICES, "swrun", true);
  language_gimplify = std::exchange(lang_hooks.gimplify_expr, gimplify_variant_call);
}

} // namespace swrun

// Reads the storage qualifiers of glue/include/swrun_storage.h, and notes them
// on the variables that they are meant for.
#include "plugin.h"

namespace swrun {

static const char place_attribute[] = "swrun_place";

std::vector<std::string> places_of(tree variable) {
  std::vector<std::string> places;
  for (tree at = lookup_attribute(place_attribute, DECL_ATTRIBUTES(variable)); at;
       at = lookup_attribute(place_attribute, TREE_CHAIN(at)))
    places.push_back(TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(at))));
  return places;
}

void add_attribute(tree decl, const char *name, const std::string &value) {
  tree argument = build_tree_list(NULL_TREE, build_string(value.size() + 1, value.c_str()));
  DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(name), argument, DECL_ATTRIBUTES(decl));
}

void add_place(tree variable, const std::string &place) { add_attribute(variable, place_attribute, place); }

// GCC hands a qualifier to the type if it follows a star or a closing brace.
// It then waits here for its variables.
static struct {
  std::vector<std::string> places;
  unsigned type_uid; // of the structure, or 0 after a star
  bool type_finished;
} waiting;

static void refuse_qualifier(location_t where) {
  error_at(where, "a storage qualifier applies only to a global or static variable");
}

static tree read_qualifier(tree *node, tree, tree arguments, int flags, bool *dropped) {
  *dropped = !VAR_P(*node);
  if (DECL_P(*node) && *dropped) {
    refuse_qualifier(DECL_SOURCE_LOCATION(*node));
  } else if (*dropped && (flags & ATTR_FLAG_TYPE_IN_PLACE) && lang_GNU_CXX()) {
    error("this storage qualifier follows a closing brace; move it to the start of the declaration");
  } else if (*dropped) {
    waiting.places.push_back(TREE_STRING_POINTER(TREE_VALUE(arguments)));
    waiting.type_uid = flags & ATTR_FLAG_TYPE_IN_PLACE ? TYPE_UID(*node) : 0;
    waiting.type_finished = false;
  }
  return NULL_TREE;
}

// The second mention of a structure begins another declaration.
static void finish_type(void *, void *) {
  if (std::exchange(waiting.type_finished, true))
    waiting = {};
}

static bool is_built_on(tree type, unsigned uid) {
  return type && (TYPE_UID(TYPE_MAIN_VARIANT(type)) == uid || is_built_on(TREE_TYPE(type), uid));
}

static void take_waiting_qualifiers(tree decl) {
  if (!waiting.type_uid || is_built_on(TREE_TYPE(decl), waiting.type_uid))
    for (const std::string &place : waiting.places)
      add_place(decl, place);
  if (!waiting.type_uid)
    waiting = {};
}

// Those that are instantiated get their nodes from the front end.
static bool may_be_in_template(tree variable) {
  return lang_GNU_CXX() && !(DECL_EXTERNAL(variable) &&
                             (DECL_FILE_SCOPE_P(variable) || TREE_CODE(DECL_CONTEXT(variable)) == NAMESPACE_DECL));
}

static void finish_declaration(void *data, void *) {
  tree decl = static_cast<tree>(data);
  if (!DECL_P(decl) || TREE_TYPE(decl) == error_mark_node)
    return;
  take_waiting_qualifiers(decl);
  if (VAR_P(decl))
    align_address(decl);
  if (places_of(decl).empty())
    return;
  if (!VAR_P(decl) || !is_global_var(decl))
    refuse_qualifier(DECL_SOURCE_LOCATION(decl));
  else if (!may_be_in_template(decl))
    varpool_node::get_create(decl); // so that place_variables meets it
}

void register_qualifiers(const char *plugin_name) {
  static const attribute_spec qualifier = {place_attribute, 1, 1, false, false, false, false, read_qualifier, nullptr};
  register_callback(plugin_name, PLUGIN_ATTRIBUTES, [](void *, void *) { register_attribute(&qualifier); }, nullptr);
  register_callback(plugin_name, PLUGIN_FINISH_TYPE, finish_type, nullptr);
  register_callback(plugin_name, PLUGIN_FINISH_DECL, finish_declaration, nullptr);
}

} // namespace swrun

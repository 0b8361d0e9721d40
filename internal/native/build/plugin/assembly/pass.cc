// Finds the assembly in a function, before that is lowered, and refuses what stands outside functions.
#include "assembly.h"

namespace swrun::assembly {
namespace {

constexpr char register_attribute[] = "swrun register";

// A function, or a construct that will become one.
struct Scope {
  std::vector<Statement> statements;
  std::map<int, tree> variables;
};

void translate_scope(gimple_seq *body);

void note_register_variables(Scope &scope, gbind *block) {
  for (tree variable = gimple_bind_vars(block); variable; variable = DECL_CHAIN(variable))
    if (tree name = VAR_P(variable) ? lookup_attribute(register_attribute, DECL_ATTRIBUTES(variable)) : NULL_TREE)
      scope.variables[register_number(TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(name))))] = variable;
}

tree collect(gimple_stmt_iterator *at, bool *handled, walk_stmt_info *walk) {
  Scope &scope = *static_cast<Scope *>(walk->info);
  gimple *statement = gsi_stmt(*at);
  enum gimple_code code = gimple_code(statement);
  bool outlined = code == GIMPLE_OMP_PARALLEL || code == GIMPLE_OMP_TASK || code == GIMPLE_OMP_TEAMS ||
                  (code == GIMPLE_OMP_TARGET && is_gimple_omp_offloaded(statement));
  *handled = outlined || !gimple_has_substatements(statement);
  if (outlined) {
    translate_scope(gimple_omp_body_ptr(statement));
  } else if (gbind *block = dyn_cast<gbind *>(statement)) {
    std::map<int, tree> outer = scope.variables;
    note_register_variables(scope, block);
    walk_gimple_seq_mod(gimple_bind_body_ptr(block), collect, nullptr, walk);
    scope.variables = outer;
    *handled = true;
  } else if (gasm *source = dyn_cast<gasm *>(statement); source && !parse(gimple_asm_string(source)).empty()) {
    scope.statements.push_back({source, gimple_build_bind(NULL_TREE, nullptr, NULL_TREE), scope.variables});
    gsi_replace(at, scope.statements.back().replacement, false);
  }
  return NULL_TREE;
}

void translate_scope(gimple_seq *body) {
  Scope scope;
  walk_stmt_info walk = {};
  walk.info = &scope;
  walk_gimple_seq_mod(body, collect, nullptr, &walk);
  if (scope.statements.empty())
    return;
  gbind *block = gimple_seq_singleton_p(*body) ? gimple_seq_first_stmt_as_a_bind(*body) : nullptr;
  if (!block) {
    block = gimple_build_bind(NULL_TREE, std::exchange(*body, nullptr), NULL_TREE);
    gimple_seq_add_stmt(body, block);
  }
  gbind *start = gimple_build_bind(NULL_TREE, nullptr, NULL_TREE);
  gimple_stmt_iterator first = gsi_start(*gimple_bind_body_ptr(block));
  gsi_insert_before_without_update(&first, start, GSI_SAME_STMT);
  location_t location = input_location;
  push_gimplify_context();
  translate(scope.statements, start);
  pop_gimplify_context(block);
  input_location = location;
}

// A local that is declared to be in one of the chip's registers is an ordinary one to the host.
void note_register(void *declaration, void *) {
  tree variable = static_cast<tree>(declaration);
  if (!VAR_P(variable) || !DECL_HARD_REGISTER(variable) || is_global_var(variable) ||
      !DECL_ASSEMBLER_NAME_SET_P(variable))
    return;
  std::string name = targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(variable)));
  name = (name[0] == '$' ? "" : "$") + name;
  if (register_number(name) < 0)
    return;
  DECL_HARD_REGISTER(variable) = false;
  SET_DECL_ASSEMBLER_NAME(variable, NULL_TREE);
  add_attribute(variable, register_attribute, name);
}

// GCC does not keep the place of an asm that stands outside functions.
location_t first_mention(const std::string &word) {
  std::ifstream source(main_input_filename);
  int line = 1;
  for (std::string text; std::getline(source, text); line++)
    if (text.find(word) != std::string::npos)
      return translated_location(main_input_filename, line);
  return UNKNOWN_LOCATION;
}

} // namespace
} // namespace swrun::assembly

void swrun::translate_assembly(gimple_seq *body) { assembly::translate_scope(body); }

void swrun::register_assembly(const char *plugin_name) {
  register_callback(plugin_name, PLUGIN_FINISH_DECL, assembly::note_register, nullptr);
}

void swrun::refuse_toplevel_assembly() {
  using namespace assembly;
  for (asm_node *node = symtab->first_asm_symbol(); node; node = static_cast<asm_node *>(node->next)) {
    tree text = TREE_CODE(node->asm_str) == ASM_EXPR ? ASM_STRING(node->asm_str) : node->asm_str;
    for (const Instruction &instruction : parse(TREE_STRING_POINTER(text)))
      if (!instruction.name.empty() && instruction.name[0] != '.') {
        error_at(first_mention(instruction.name),
                 "swrun cannot simulate the instruction %qs outside a function; move it to an assembly file",
                 instruction.text.c_str());
        break;
      }
  }
}

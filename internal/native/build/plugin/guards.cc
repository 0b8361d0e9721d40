// A guard is the first instruction of a function that other files or pointers
// can reach. It stops a CPE from entering host code or, where the file was
// compiled for each side, sends it to the function's twin.
#include "plugin.h"

namespace swrun {

struct Guard {
  std::string name, twin;
  bool host_only;
  std::string library; // the symbol with which the link can send CPEs to libc's function of this name
};

static std::map<unsigned, Guard> guards; // by DECL_UID

// The linker keeps any one copy of an inline function, so all must admit CPEs.
static bool has_copies_elsewhere(tree function) {
  return DECL_COMDAT(function) || (TREE_PUBLIC(function) && DECL_DECLARED_INLINE_P(function));
}

void plan_guards(const Symbols &cpe_code) {
  for (cgraph_node *function : defined_functions()) {
    bool host_only = !cpe_code.count(function) && !has_copies_elsewhere(function->decl);
    bool is_entry = TREE_PUBLIC(function->decl) || function->address_taken;
    if (is_entry && !function->thunk && (host_only || options.two_sided))
      guards[DECL_UID(function->decl)] = {source_name(function), options.two_sided ? twin_of(function) : "", host_only,
                                          TREE_PUBLIC(function->decl) ? symbol_of(function) + ".library" : ""};
  }
}

void write_guard(FILE *out, tree function) {
  auto found = guards.find(DECL_UID(function));
  if (found == guards.end())
    return;
  const Guard &guard = found->second;
  std::string label = guard.twin.empty() ? ".Lswrun_guard" + std::to_string(found->first) : guard.twin;
  fprintf(out, processor::jump_if_on_cpe, label.c_str());

  // What follows is weak, and gives way to a twin from the other side.
  if (!guard.twin.empty())
    fprintf(out, "\t.weak %s\n\t.hidden %s\n", label.c_str(), label.c_str());
  if (!guard.host_only) {
    fprintf(out, "%s:\n", label.c_str());
    return;
  }
  fprintf(out, "\t.pushsection .text.swrun, \"ax?\", @progbits\n%s:\n", label.c_str());
  if (const char *library = guard.library.c_str(); *library) {
    fprintf(out, processor::jump, library);
    fprintf(out, "\t.weak %s\n\t.hidden %s\n%s:\n", library, library, library);
  }
  fputs(processor::pass_text_and_caller, out);
  fprintf(out, processor::jump, "swrun_host_only_call");
  fprintf(out, "1:\t.string %s\n\t.balign 4\n\t.popsection\n", assembler_string(guard.name).c_str());
}

} // namespace swrun

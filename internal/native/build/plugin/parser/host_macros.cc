// The vendor's compilers define none of the host's macros, and portable code chooses its
// assembly by them. The system's headers need them, so they exist only while one is read.
#include "parser.h"

extern cpp_reader *parse_in __attribute__((weak));

namespace swrun {

// Each macro, and the identifier that keeps its other definition from the garbage collector.
static std::vector<std::pair<cpp_hashnode *, cpp_hashnode *>> host_macros;
static bool in_system_header = true;

static int note_host_macro(cpp_reader *, cpp_hashnode *node, void *) {
  for (const char *prefix : {"__x86_64", "__amd64", "__k8", "__SSE", "__MMX", "__FXSR", "__SEG_", "__aarch64",
                             "__AARCH64", "__ARM_"})
    if (cpp_user_macro_p(node) && startswith(reinterpret_cast<const char *>(NODE_NAME(node)), prefix))
      host_macros.emplace_back(node, nullptr);
  return 1;
}

static void show_host_macros(bool shown) {
  if (std::exchange(in_system_header, shown) == shown)
    return;
  for (auto [macro, keeper] : host_macros) {
    node_type type = macro->type;
    macro->type = keeper->type;
    keeper->type = type;
    std::swap(macro->value, keeper->value);
  }
}

static void (*front_end_change)(cpp_reader *, const line_map_ordinary *);

static void change_file(cpp_reader *reader, const line_map_ordinary *file) {
  front_end_change(reader, file);
  show_host_macros(file && LINEMAP_SYSP(file));
}

// The first files come before the predefined macros, and the command line's own come after.
static void find_host_macros(void *, void *) {
  if (!host_macros.empty() || cpp_get_options(parse_in)->preprocessed)
    return;
  cpp_forall_identifiers(parse_in, note_host_macro, nullptr);
  if (host_macros.empty())
    return;
  for (unsigned i = 0; i < host_macros.size(); i++) {
    unsigned char name[32];
    int length = snprintf(reinterpret_cast<char *>(name), sizeof name, "__swrun_kept_%u", i);
    host_macros[i].second = cpp_lookup(parse_in, name, length);
  }
  front_end_change = std::exchange(cpp_get_callbacks(parse_in)->file_change, change_file);
  show_host_macros(false);
}

void register_host_macros(const char *plugin_name) {
  if (&parse_in)
    register_callback(plugin_name, PLUGIN_INCLUDE_FILE, find_host_macros, nullptr);
}

} // namespace swrun

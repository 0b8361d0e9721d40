// The files that went into this compilation.
#include "plugin.h"

namespace swrun {

void note(const std::string &line) {
  if (!options.notes.empty())
    std::ofstream(options.notes, std::ios::app) << line << '\n';
}

static bool tests_the_side(const std::string &path) {
  struct stat status;
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
    return false;
  std::ostringstream content;
  content << std::ifstream(path).rdbuf();
  std::string text = content.str();
  for (const char *macro : {"__sw_host__", "__sw_slave__"})
    if (memmem(text.data(), text.size(), macro, strlen(macro)))
      return true;
  return false;
}

static std::set<std::string> paths, users_paths; // as they were opened

// This must come before any debug information. A function whose file changed
// its name would be described in two parts, and gdb would lose its regions' variables.
void shorten_paths() {
  const std::string &prefix = options.relative_to;
  static unsigned i; // those before it have been shortened
  for (; i < LINEMAPS_ORDINARY_USED(line_table); i++) {
    const char *&path = LINEMAPS_ORDINARY_MAP_AT(line_table, i)->to_file;
    if (!path || *path == '<')
      continue;
    paths.insert(path);
    if (!LINEMAP_SYSP(LINEMAPS_ORDINARY_MAP_AT(line_table, i)))
      users_paths.insert(path);
    if (prefix.compare(0, prefix.size(), path, strnlen(path, prefix.size())) == 0)
      path += prefix.size();
  }
}

// Tells the driver which files were read, and whether CPEs need a compilation of their own.
void examine_inputs(bool has_cpe_code) {
  // Every host file of Athread includes headers that test the side.
  const std::set<std::string> &deciding = has_cpe_code ? paths : users_paths;
  for (const std::string &path : paths)
    note("read " + path);

  bool can_compile_twice = flag_openmp && !options.slave && !options.unit.empty();
  options.two_sided =
      can_compile_twice && (options.two_sided || std::any_of(deciding.begin(), deciding.end(), tests_the_side));
  if (options.two_sided)
    note("two-sided");
}

} // namespace swrun

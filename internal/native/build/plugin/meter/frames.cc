// Tells the profile which of the user's functions and lines a place stands in.
#include "meter.h"

namespace swrun::meter {
namespace {

// An outlined construct goes by the name of the routine in which it was written.
std::string function_name(tree decl) {
  decl = DECL_ORIGIN(decl);
  while (DECL_ARTIFICIAL(decl) && DECL_NAME(decl) && strstr(IDENTIFIER_POINTER(DECL_NAME(decl)), "._omp_") &&
         decl_function_context(decl))
    decl = DECL_ORIGIN(decl_function_context(decl));
  std::string name = lang_hooks.decl_printable_name(decl, 1);
  return name.substr(0, name.find("._omp_"));
}

} // namespace

// The outermost comes first. Those in system headers are left out.
std::vector<Json> frames_at(location_t where) {
  std::vector<Json> frames;
  auto add = [&](tree function) {
    location_t place = LOCATION_LOCUS(where) > BUILTINS_LOCATION ? where : DECL_SOURCE_LOCATION(function);
    expanded_location line = expand_location(place);
    if (line.file && !in_system_header_at(DECL_SOURCE_LOCATION(function)))
      frames.insert(frames.begin(),
                    Json().text("function", function_name(function)).text("file", line.file).number("line", line.line));
  };
  for (tree block = LOCATION_BLOCK(where); block && TREE_CODE(block) == BLOCK; block = BLOCK_SUPERCONTEXT(block))
    if (tree origin = block_ultimate_origin(block);
        inlined_function_outer_scope_p(block) && origin && TREE_CODE(origin) == FUNCTION_DECL) {
      add(origin);
      where = BLOCK_SOURCE_LOCATION(block);
    }
  add(current_function_decl);
  return frames;
}

// A loop and those around it, the outermost first, each with its depth.
std::vector<Json> loops_around(class loop *innermost) {
  std::vector<Json> loops;
  for (class loop *loop = innermost; loop_outer(loop); loop = loop_outer(loop))
    if (std::vector<Json> frames = frames_at(location_of(loop)); !frames.empty())
      loops.insert(loops.begin(), frames.back().number("loop", loop_depth(loop)));
  return loops;
}

// The same for all sites of a function, and for no others that could call it.
std::string owner_of_sites() {
  const char *file = DECL_SOURCE_FILE(current_function_decl);
  return swrun::meter::symbol_of(current_function_decl) + " " + (file ? lbasename(file) : "");
}

} // namespace swrun::meter

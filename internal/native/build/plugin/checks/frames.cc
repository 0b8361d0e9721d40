// Each function of CPE code leaves a line of text: the size of its frame, and its largest arrays.
// With that, a stack that overflows can be explained, even in a program that has no debug information.
#include "checks.h"

#include "function.h"

namespace swrun::checks {
namespace {

constexpr HOST_WIDE_INT smallest_listed = 256;
std::map<unsigned, std::vector<Json>> arrays; // by the function's DECL_UID

} // namespace

void list_arrays() {
  std::vector<Json> &listed = arrays[DECL_UID(current_function_decl)];
  unsigned i;
  tree local;
  FOR_EACH_LOCAL_DECL(cfun, i, local)
    if (HOST_WIDE_INT bytes = int_size_in_bytes(TREE_TYPE(local));
        !is_global_var(local) && !DECL_HAS_VALUE_EXPR_P(local) && DECL_NAME(local) && bytes >= smallest_listed &&
        (!DECL_ARTIFICIAL(local) || is_private_copy(local)))
      listed.push_back(describe_origin(plain_name(DECL_NAME(local)), DECL_SOURCE_LOCATION(local), UNKNOWN_LOCATION)
                           .number("bytes", bytes));
}

} // namespace swrun::checks

void swrun::write_frame(FILE *out, tree function) {
  auto found = checks::arrays.find(DECL_UID(function));
  if (found == checks::arrays.end())
    return;
  std::string text = meter::Json().number("bytes", get_frame_size().to_constant()).list("arrays", found->second).str();
  fprintf(out, "1:\t.pushsection .swrun.frames, \"?\", @progbits\n\t.quad 1b\n\t.string %s\n\t.popsection\n",
          assembler_string(text).c_str());
}

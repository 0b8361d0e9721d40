// Debug information says where a local array ends. But GCC may give the same
// bytes to something that it does not describe, so each function leaves a record
// of the largest such thing: its own address, and that size.
#include "plugin.h"

namespace swrun {

static std::map<unsigned, HOST_WIDE_INT> largest_temporary; // by the function's DECL_UID

// Fortran's descriptors and the state of its I/O statements are large, and never transferred.
static bool is_bookkeeping(tree type) {
  tree name = lang_GNU_Fortran() && TREE_CODE(type) == RECORD_TYPE ? TYPE_IDENTIFIER(type) : NULL_TREE;
  return name &&
         (startswith(IDENTIFIER_POINTER(name), "__st_parameter") || startswith(IDENTIFIER_POINTER(name), "array"));
}

void measure_temporaries(function *fn) {
  unsigned i;
  tree local;
  FOR_EACH_LOCAL_DECL(fn, i, local) {
    tree type = TREE_TYPE(local);
    bool described = !DECL_IGNORED_P(local) && AGGREGATE_TYPE_P(type);
    if (!is_global_var(local) && TREE_ADDRESSABLE(local) && !described && !is_bookkeeping(type))
      largest_temporary[DECL_UID(fn->decl)] = std::max(largest_temporary[DECL_UID(fn->decl)], int_size_in_bytes(type));
  }
}

void write_temporaries(FILE *out, tree function) {
  if (auto found = largest_temporary.find(DECL_UID(function)); found != largest_temporary.end())
    fprintf(out, "1:\t.pushsection .swrun.temporaries, \"?\", @progbits\n\t.quad 1b, %ld\n\t.popsection\n",
            found->second);
}

} // namespace swrun

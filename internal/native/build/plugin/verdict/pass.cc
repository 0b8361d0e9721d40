// Registers the pass that lists each function in the section .swrun.listings, and makes it write its records.
#include "verdict.h"

namespace swrun::verdict {
namespace {

constexpr int record_bits = 24;
// The trace has room past its limit for this many words from each loop of a nest.
constexpr size_t most_unchecked_words = 1024;

// The top bit tells the key of one of these records from the address of a metered site.
unsigned HOST_WIDE_INT first_key(const std::string &listing) {
  return std::hash<std::string>()(listing) << record_bits | HOST_WIDE_INT_1U << 63;
}

// A line for each function: its first key, its symbol, its unit, whether
// other units can call it, a hash of its place in the source, and its listing.
void write_listing(function *fn, unsigned HOST_WIDE_INT key, const std::string &listing) {
  expanded_location at = expand_location(DECL_SOURCE_LOCATION(fn->decl));
  size_t place = std::hash<std::string>()((at.file ? lbasename(at.file) : "") + (":" + std::to_string(at.line)));
  std::string line = std::to_string(key) + "\t" + meter::symbol_of(fn->decl) + "\t" + options.unit + "\t" +
                     (TREE_PUBLIC(fn->decl) ? "public" : "") + "\t" + std::to_string(place) + "\t" + listing + "\n";
  fprintf(asm_out_file, "\t.pushsection .swrun.listings, \"\", @progbits\n\t.ascii %s\n\t.popsection\n",
          assembler_string(line).c_str());
}

void write_records(const std::vector<Record> &records, unsigned HOST_WIDE_INT key) {
  meter::Tracer tracer;
  std::map<class loop *, size_t> unchecked;
  for (const Record &record : records) {
    size_t &words = unchecked[record.bb->loop_father];
    words += 1 + record.words.size();
    bool check = record.enters || record.heads || record.returns || words > most_unchecked_words ||
                 (record.bb->flags & BB_IRREDUCIBLE_LOOP);
    tree at = tracer.cursor();
    tracer.store(at, 0, build_int_cstu(size_type_node, key++));
    for (size_t i = 0; i < record.words.size(); i++)
      tracer.store(at, 1 + i, record.words[i]);
    tracer.advance(meter::words_after(at, size_int(1 + record.words.size())), check);
    record.before ? tracer.place_before(record.before) : tracer.place_at_end(record.bb);
  }
  free_dominance_info(CDI_DOMINATORS);
  tracer.finish();
}

const pass_data listing_data = {
    GIMPLE_PASS, "swrun_listing", OPTGROUP_NONE, TV_PLUGIN_RUN, PROP_cfg | PROP_ssa, 0, 0, 0, 0};

struct ListingPass : gimple_opt_pass {
  ListingPass() : gimple_opt_pass(listing_data, g) {}
  opt_pass *clone() override { return new ListingPass(); }

  // A call of setjmp must begin its block, which leaves no place for a record.
  bool gate(function *fn) override {
    return !fn->calls_setjmp && !instruction_chain(fn->decl) && !lookup_attribute("naked", DECL_ATTRIBUTES(fn->decl));
  }

  unsigned execute(function *fn) override {
    open_extremes(fn);
    if (!single_pred_p(single_succ(ENTRY_BLOCK_PTR_FOR_FN(fn))))
      split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(fn)));
    loop_optimizer_init(LOOPS_NORMAL);
    calculate_dominance_info(CDI_DOMINATORS);
    Listing listing(fn);
    std::string text = listing.str();
    unsigned HOST_WIDE_INT key = first_key(text + meter::symbol_of(fn->decl));
    write_listing(fn, key, text);
    write_records(listing.records, key);
    for (class loop *loop : loops_list(fn, 0))
      loop->safelen = 0;
    loops_state_set(LOOPS_NEED_FIXUP);
    loop_optimizer_finalize();
    mark_virtual_operands_for_renaming(fn);
    // An inline function may have no other definition, and must not grow too large to be inlined.
    if (DECL_EXTERNAL(fn->decl) && DECL_DECLARED_INLINE_P(fn->decl) && !lang_GNU_CXX())
      DECL_DISREGARD_INLINE_LIMITS(fn->decl) = 1;
    return TODO_update_ssa | TODO_cleanup_cfg | TODO_rebuild_cgraph_edges;
  }
};

} // namespace
} // namespace swrun::verdict

void swrun::register_verdicts(const char *plugin_name) {
  meter::Tracer::register_roots(plugin_name);
  register_pass_info where = {new verdict::ListingPass, "ssa", 1, PASS_POS_INSERT_AFTER};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
}

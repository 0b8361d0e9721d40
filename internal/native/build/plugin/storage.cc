// Puts variables where their qualifiers, or the names of their COMMON blocks,
// say. LDM is thread-local storage in sections of its own.
#include "plugin.h"

namespace swrun {

// The flags of an entry in the section swrun_placed.
enum { PLACED_UNCACHED = 1, PLACED_CROSS = 2, PLACED_PER_CORE = 4 };

// Where a CPE's array lands is the compiler's choice, and ours should not be
// the one that makes a vector load trap.
static int room_for_vectors(tree variable) {
  tree type = TREE_TYPE(variable);
  HOST_WIDE_INT bytes = int_size_in_bytes(type), widest = options.chip == "sw26010" ? 32 : 64;
  bool may_hold_vectors = TREE_CODE(type) == ARRAY_TYPE;
  if (lang_GNU_Fortran()) // of the files that share a block in LDM, any may be the one that defines it
    may_hold_vectors = DECL_COMMON(variable) ? options.vectors || !places_of(variable).empty()
                                             : options.vectors && may_hold_vectors;
  if (!may_hold_vectors || !(options.slave || (options.vectors && flag_openmp)))
    return 0;
  return bytes <= 0 ? widest : std::min(widest, HOST_WIDE_INT_1 << floor_log2(bytes));
}

// What Fortran's align(n) or a vector type asks of a variable, or of any member of a COMMON block.
static int alignment_asked(tree decl) {
  tree type = TREE_TYPE(decl);
  auto named = DECL_NAME(decl) ? options.aligned.find(IDENTIFIER_POINTER(DECL_NAME(decl))) : options.aligned.end();
  int asked = named != options.aligned.end() && TREE_CODE(type) == ARRAY_TYPE ? named->second : 0;
  if (tree vector = fortran_vector_in(strip_array_types(type)))
    return std::max<int>(asked, int_size_in_bytes(vector));
  for (tree field = RECORD_OR_UNION_TYPE_P(type) ? TYPE_FIELDS(type) : NULL_TREE; field; field = DECL_CHAIN(field))
    asked = std::max(asked, alignment_asked(field));
  return asked;
}

static const char *const alignment_attribute = "swrun alignment";

void align_address(tree variable) {
  tree type = TREE_TYPE(variable);
  int asked = std::max(options.address_align, lang_GNU_Fortran() ? alignment_asked(variable) : 0);
  unsigned bits = std::max(asked, room_for_vectors(variable)) * BITS_PER_UNIT;
  if ((AGGREGATE_TYPE_P(type) || VECTOR_TYPE_P(type)) && !DECL_EXTERNAL(variable) && DECL_ALIGN(variable) < bits) {
    int declared = std::max<int>(DECL_ALIGN_UNIT(variable), asked);
    add_attribute(variable, alignment_attribute, std::to_string(declared));
    SET_DECL_ALIGN(variable, bits);
    DECL_USER_ALIGN(variable) = true;
  }
}

// What the vendor's compiler would promise of a variable that we have aligned further. Others are as they are.
HOST_WIDE_INT declared_alignment(tree variable) {
  tree kept = lookup_attribute(alignment_attribute, DECL_ATTRIBUTES(variable));
  return kept ? atoi(TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(kept)))) : HOST_WIDE_INT_MAX;
}

static void read_common_prefix(varpool_node *block) {
  std::string name = symbol_of(block);
  if (!TREE_PUBLIC(block->decl) || name.back() != '_')
    return;
  name.pop_back();
  auto begins = [&](const char *prefix) { return startswith(name.c_str(), prefix); };
  if (options.slave && (begins("local_") || begins("slocal_")))
    add_place(block->decl, begins("local_") ? "ldm" : "shared");
  if (begins("uncached_") || begins("ucross_") || begins("uprivate_"))
    add_place(block->decl, "uncached");
  if (begins("cross_") || begins("ucross_"))
    add_place(block->decl, "cross");
  // The vendor wants these named in threadprivate, although there is one of each.
  if (begins("uncached_") || begins("cross_") || begins("ucross_"))
    set_decl_tls_model(block->decl, TLS_MODEL_NONE);
}

static bool is_in_ldm_module(varpool_node *variable) {
  return options.module_ldm && startswith(symbol_of(variable).c_str(), "__ldm__") && !TREE_READONLY(variable->decl) &&
         !DECL_ARTIFICIAL(variable->decl);
}

// The section for a place in LDM, or "" for one in main memory.
static std::string ldm_section(const std::string &place) {
  if (place == "ldm" || place == "shared")
    return place == "ldm" ? ".swrun_ldm" : ".swrun_shared_ldm";
  if (!startswith(place.c_str(), "kernel "))
    return "";
  std::string section = ".swrun_kernel_";
  for (char c : place.substr(strlen("kernel "), place.find(',') - strlen("kernel ")))
    if (ISIDNUM(c))
      section += c;
  return section;
}

static std::string ldm_section(tree variable) {
  for (const std::string &place : places_of(variable))
    if (std::string section = ldm_section(place); !section.empty())
      return section;
  return "";
}

// By such a group the linker keeps one of several definitions, and the driver drops one that is not used.
static bool has_own_group(tree variable, const std::string &section) {
  return section == ".swrun_ldm" && TREE_PUBLIC(variable) && !DECL_EXTERNAL(variable) && !DECL_COMDAT(variable);
}

void move_to_ldm(tree variable, const std::string &section) {
  // The other models add an offset to the block's address, behind the back of our __tls_get_addr.
  add_attribute(variable, "tls_model", "global-dynamic");
  set_decl_tls_model(variable, TLS_MODEL_GLOBAL_DYNAMIC);
  if (lang_GNU_Fortran() && DECL_COMMON(variable))
    DECL_EXTERNAL(variable) = true; // write_ldm_common defines it
  else if (DECL_COMDAT(variable) || has_own_group(variable, section)) // a section name has one group; see write_section
    set_decl_section_name(variable, (section + '.' + std::to_string(DECL_UID(variable))).c_str());
  else if (!DECL_EXTERNAL(variable))
    set_decl_section_name(variable, section.c_str());
  DECL_COMMON(variable) = false;
}

static const char zeros_section[] = ".swrun_cross_zeros";

// See glue/athread/cross.S. What would be a common symbol is a weak one there.
static void move_to_cross_segment(tree variable) {
  std::vector<std::string> places = places_of(variable);
  if (!std::count(places.begin(), places.end(), "cross") || DECL_EXTERNAL(variable) || TREE_READONLY(variable) ||
      DECL_THREAD_LOCAL_P(variable))
    return;
  std::string section = DECL_INITIAL(variable) ? ".swrun_cross" : zeros_section;
  if (DECL_COMDAT(variable))
    section += '.' + std::to_string(DECL_UID(variable));
  set_decl_section_name(variable, section.c_str());
  if (DECL_COMMON(variable) && TREE_PUBLIC(variable) && !DECL_INITIAL(variable))
    DECL_WEAK(variable) = true;
  DECL_COMMON(variable) = false;
}

static void (*target_section)(const char *, unsigned, tree);

static void write_section(const char *name, unsigned flags, tree decl) {
  std::string section = name;
  if (startswith(name, zeros_section))
    flags = (flags | SECTION_BSS) & ~SECTION_NOTYPE;
  if (startswith(name, ".swrun_"))
    section = section.substr(0, section.find('.', 1));
  if (decl && VAR_P(decl) && has_own_group(decl, section))
    target_section(section.c_str(), flags | SECTION_LINKONCE, get_identifier(symbol_of(symtab_node::get(decl)).c_str()));
  else
    target_section(section.c_str(), flags, decl);
}

// GCC refuses a thread-local variable in a target region, and copies any other that is not declared for the target.
static bool is_placed_late(tree variable) {
  if (!flag_openmp || lang_GNU_Fortran() || DECL_THREAD_LOCAL_P(variable))
    return false;
  DECL_ATTRIBUTES(variable) = tree_cons(get_identifier("omp declare target"), NULL_TREE, DECL_ATTRIBUTES(variable));
  return true;
}

void place_variables() {
  target_section = std::exchange(targetm.asm_out.named_section, write_section);
  varpool_node *variable;
  FOR_EACH_VARIABLE(variable) {
    if (lang_GNU_Fortran() && options.vendor) {
      read_common_prefix(variable);
      align_address(variable->decl);
    }
    if (std::string section = ldm_section(variable->decl); !section.empty() && !is_placed_late(variable->decl))
      move_to_ldm(variable->decl, section);
    move_to_cross_segment(variable->decl);
  }
}

// In C++, an extern that is declared within a function gets its node only after parsing. So does a module's variable.
void place_late_variables() {
  varpool_node *variable;
  FOR_EACH_VARIABLE(variable) {
    if (lang_GNU_Fortran())
      align_address(variable->decl);
    if (is_in_ldm_module(variable))
      add_place(variable->decl, "ldm");
    if (std::string section = ldm_section(variable->decl); !section.empty() && !DECL_THREAD_LOCAL_P(variable->decl))
      move_to_ldm(variable->decl, section);
  }
}

// The linker would merge a common symbol into main memory, so each file has a
// copy in a section group. Copies that differ in size clash over the second symbol.
static void write_ldm_common(varpool_node *block, const std::string &section) {
  std::string name = symbol_of(block), bytes = std::to_string(tree_to_uhwi(DECL_SIZE_UNIT(block->decl)));
  std::ostringstream text;
  text << "\t.pushsection " << section << ", \"awTG\", @progbits, " << name << '.' << bytes << ", comdat\n"
       << "\t.balign " << DECL_ALIGN_UNIT(block->decl) << "\n\t.weak " << name << "\n\t.size " << name << ", " << bytes
       << '\n'
       << "\t.globl " << name << ".must_have_one_size\n"
       << name << ":\n"
       << name << ".must_have_one_size:\n"
       << "\t.zero " << bytes << "\n\t.popsection\n";
  fputs(text.str().c_str(), asm_out_file);
}

// Programs define LDM variables in headers, and the vendor's linker keeps the first.
// GCC is not told, so that each file still folds its own constants.
static void allow_other_definitions(varpool_node *variable) {
  fprintf(asm_out_file, "\t.weak %s\n", symbol_of(variable).c_str());
}

static void write_placement(varpool_node *variable) {
  tree decl = variable->decl;
  unsigned flags = DECL_THREAD_LOCAL_P(decl) ? PLACED_PER_CORE : 0;
  for (const std::string &place : places_of(decl))
    flags |= place == "cross" ? PLACED_CROSS : PLACED_UNCACHED;
  variable->force_output = true;
  if (flags & PLACED_CROSS)
    fputs("\t.globl swrun_cross_end\n", asm_out_file);
  std::string symbol = symbol_of(variable);
  std::string place = flags & PLACED_PER_CORE ? processor::thread_local_offset(symbol, 0) : "\t.quad " + symbol + "\n";
  fprintf(asm_out_file,
          "\t.pushsection swrun_placed, \"aw\", @progbits\n\t.balign 8\n%s\t.quad %lu, %u\n\t.popsection\n",
          place.c_str(), tree_to_uhwi(DECL_SIZE_UNIT(decl)), flags);
}

void write_placements() {
  varpool_node *variable;
  FOR_EACH_VARIABLE(variable) {
    tree decl = variable->decl;
    std::string section = ldm_section(decl);
    if (!section.empty() && lang_GNU_Fortran() && DECL_EXTERNAL(decl) && !is_in_ldm_module(variable))
      write_ldm_common(variable, section);
    else if (!section.empty() && TREE_PUBLIC(decl) && !DECL_EXTERNAL(decl))
      allow_other_definitions(variable);
    else if (section.empty() && !places_of(decl).empty() && variable->definition && !DECL_EXTERNAL(decl))
      write_placement(variable);
  }
}

} // namespace swrun

// Writes a body down for the simulator.
#include "hazards.h"

namespace swrun::meter {
namespace {

// Ops are most of a description, hence their short keys.
Json describe_op(const Op &op) {
  return Json().text("k", op.kind).list("n", op.needs).list("c", op.carried).number("l", op.lanes).number("a", op.arm)
      .number("b", op.bytes).number("o", int(op.origin)).flag("u", op.uniform).flag("s", op.scattered).list("inner", op.inner);
}

Json describe_operand(const Operand &operand) {
  if (!operand.step)
    return Json();
  if (TREE_CODE(operand.step) != INTEGER_CST)
    return Json().text("moves", "by word");
  return Json().text("moves", "by stride").number("stride", int_cst_value(operand.step));
}

Json describe_access(const Access &access, const char *site_file) {
  expanded_location line = users_line(location_of(access.stmt));
  bool elsewhere = line.file && site_file && strcmp(line.file, site_file);
  Json described;
  describe_use(described, access);
  return described
      .number("op", access.op)
      .number("operand", access.operand)
      .number("offset", access.address.offset)
      .number("size", access.address.size)
      .flag("write", access.write)
      .number("repeats", access.repeats)
      .number("align", alignment_needed(access.ref))
      .text("file", elsewhere ? line.file : "")
      .number("line", line.line)
      .text("variable", variable_name(access.ref));
}

} // namespace

std::vector<Json> Body::describe_ops() const {
  std::vector<Json> described;
  for (const Op &op : ops)
    described.push_back(describe_op(op));
  return described;
}

Json Body::describe(const char *kind, location_t where, class loop *within) const {
  std::vector<Json> operand_list, access_list;
  for (const Operand &operand : operands)
    operand_list.push_back(describe_operand(operand));
  for (const Access &access : accesses)
    if (access.operand >= 0)
      access_list.push_back(describe_access(access, users_line(where).file)
                                .flag("oneObject", !access.address.step && stays_in_one_object(access.ref, loop)));
  Json site = site_at(kind, where, within);
  describe_sharing(site, *this);
  return site
      .number("effort", effort())
      .list("ops", describe_ops())
      .list("operands", operand_list)
      .list("accesses", access_list);
}

} // namespace swrun::meter

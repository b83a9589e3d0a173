#include "ptx/blocks.hpp"

#include <unordered_set>

#include "ptx/questions.hpp"

namespace texcheck::ptx {
namespace {

/// As ptxas 13.0 expands it for sm_90.
bool hides_a_branch(const instruction& what) {
  if (is_one_of(what.opcode, {"div", "rem", "rcp", "sqrt", "rsqrt"})) {
    const bool is_quick = has(what, "approx") || has(what, "full");
    return is_quick ? has(what, "f64") && !has(what, "ftz") : !has(what, "u32");
  }
  if (what.opcode == "bfind") return has(what, "s64") || has(what, "u64");
  if (has(what, "grad") && (has(what, "3d") || has(what, "cube") || has(what, "acube")))
    return true;
  const bool is_access = std::ranges::contains(what.operands, operand::form::address, &operand::is);
  return (what.guard && (is_access || has(what, "sync"))) ||
         is_one_of(what.opcode, {"membar", "fence", "pmevent", "brkpt"});
}

}  // namespace

std::vector<bool> block_starts(const function& code) {
  std::vector<bool> starts(code.body.size() + 1);
  std::unordered_set<std::string_view> targets;
  for (const auto& [name, labels] : code.branch_targets) targets.insert_range(labels);
  for (std::size_t i = 0; const instruction& what : code.body) {
    starts[++i] = transfers_control(what) || hides_a_branch(what);
    if (what.opcode != "bra") continue;
    for (const term& label : results_of(what)) targets.insert(label.name);
  }
  for (const auto& [name, at] : code.labels)
    starts[at] = starts[at] || targets.contains(name.second);
  return starts;
}

}  // namespace texcheck::ptx

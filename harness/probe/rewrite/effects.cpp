#include "probe/rewrite/effects.hpp"

#include "probe/rewrite/instructions.hpp"
#include "probe/rewrite/scope.hpp"

namespace texcheck::probe {
namespace {

/// A rehearsal's launch has none.
bool needs_launch_attributes(const ptx::instruction& what) {
  std::string words = what.spelling();
  for (const ptx::operand& one : ptx::sources_of(what)) {
    for (const ptx::term& part : one.terms) words += part.name.starts_with('%') ? part.name : "";
  }
  return is_one_of(what.opcode, {"griddepcontrol", "mapa"}) || words.contains("cluster");
}

}  // namespace

bool is_lasting_write(const ptx::instruction& what, const std::optional<sites::site>& access) {
  return is_one_of(what.opcode, {"sust", "sured"}) ||
         (access && access->summary.writes() && access->reaches != sites::site::space::other);
}

std::string without_effect(const ptx::instruction& what, const std::optional<sites::site>& access) {
  const std::string_view callee = callee_of(what);
  // The kernel itself is to fail, and say why. ptxas crashes on arguments that have no call, so
  // calls stay, out of reach.
  if (callee == "__assertfail" || what.opcode == "trap")
    return fmt::format("{}exit; {}", guard_of(what), text_of(what));
  if (callee == "vprintf")
    return fmt::format("{{ bra $texcheck_end; {} $texcheck_end: }}", text_of(what));
  if (!is_lasting_write(what, access)) return {};
  if (!access || access->reaches == sites::site::space::global) return "{}";
  scope s;
  s.set_address({&what, *access, {}});
  s.add("isspacep.global %tc_due, %tc_target; @%tc_due bra $texcheck_end; {}", text_of(what));
  return std::move(s).closed();
}

bool has_known_effect(const ptx::instruction& what) {
  if (what.opcode == "call") return is_one_of(callee_of(what), {"vprintf", "__assertfail"});
  return !needs_launch_attributes(what) &&
         (address_of(what) == nullptr ||
          is_one_of(what.opcode, {"ld", "ldu", "st", "atom", "red", "tex", "tld4", "txq", "suld",
                                  "sust", "sured", "suq", "prefetch"}));
}

}  // namespace texcheck::probe

#include "ptx/values.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <span>

namespace texcheck::ptx {
namespace {

std::optional<type> result_type(const instruction& what) {
  for (const std::string_view modifier : what.modifiers) {
    if (const std::optional<type> found = type::named(modifier)) return found;
  }
  return std::nullopt;
}

}  // namespace

std::optional<type> computed_as(const function& in, const instruction& user, const term& value) {
  constexpr std::array<std::string_view, 10> arithmetic{"add", "sub", "mul", "mad", "div",
                                                        "rem", "abs", "min", "max", "cvt"};
  std::string_view name = value.name;
  for (const instruction& one : std::span(in.body.data(), &user) | std::views::reverse) {
    if (name.empty()) break;
    if (one.operands.size() < 2 || one.operands[0].is == operand::form::address ||
        !std::ranges::contains(one.operands[0].terms, name, &term::name)) {
      continue;
    }
    const std::optional<type> made = result_type(one);
    if (made && (made->is_float() || std::ranges::contains(arithmetic, one.opcode))) return made;
    if (one.opcode != "mov" || one.operands[0].terms.size() + one.operands[1].terms.size() != 2)
      break;
    name = one.operands[1].terms.empty() ? "" : one.operands[1].terms[0].name;
    if (name.starts_with("%tid.") || name.starts_with("%ctaid.")) return made;
  }
  return std::nullopt;
}

}  // namespace texcheck::ptx

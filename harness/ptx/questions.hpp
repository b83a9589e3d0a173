// Small questions about instructions.
#pragma once

#include <algorithm>
#include <span>

#include "ptx/module.hpp"

namespace texcheck::ptx {

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

inline bool has(const instruction& what, std::string_view modifier) {
  return std::ranges::contains(what.modifiers, modifier);
}

/// Whether the instruction after it may not be the next to run.
inline bool transfers_control(const instruction& what) {
  return is_one_of(what.opcode, {"bra", "brx", "call", "ret", "exit", "trap"});
}

/// The registers that it writes, or a branch's label.
inline std::span<const term> results_of(const instruction& what) {
  if (what.operands.empty() || what.operands[0].is == operand::form::address) return {};
  return what.operands[0].terms;
}

inline std::span<const operand> sources_of(const instruction& what) {
  return std::span(what.operands).subspan(results_of(what).empty() ? 0 : 1);
}

}  // namespace texcheck::ptx

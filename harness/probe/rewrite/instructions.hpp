// What the rewriter asks of an instruction.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>

#include "ptx/questions.hpp"

namespace texcheck::probe {

using ptx::has;
using ptx::is_one_of;

/// Empty if it is no call.
inline std::string_view callee_of(const ptx::instruction& what) {
  const auto found = std::ranges::find(what.operands, ptx::operand::form::plain, &ptx::operand::is);
  return what.opcode == "call" && found != what.operands.end() ? found->terms[0].name : "";
}

/// Its operand in square brackets, or null.
inline const ptx::operand* address_of(const ptx::instruction& what) {
  const auto found =
      std::ranges::find(what.operands, ptx::operand::form::address, &ptx::operand::is);
  return found != what.operands.end() ? &*found : nullptr;
}

/// One that need not see what another thread writes meanwhile.
inline bool is_plain_load(const ptx::instruction& what) {
  return what.opcode == "ld" && std::ranges::none_of(what.modifiers, [](std::string_view word) {
           return is_one_of(word, {"volatile", "relaxed", "acquire", "mmio"});
         });
}

inline bool is_in_device_memory(const ptx::variable& one) {
  return (one.in == ptx::space::global || one.in == ptx::space::constant) && !one.is_extern;
}

/// Such as "@!%p1 ", or nothing.
inline std::string guard_of(const ptx::instruction& what) {
  if (!what.guard) return {};
  return (what.guard->negated ? "@!" : "@") + std::string(what.guard->name) + ' ';
}

/// With its semicolon.
inline std::string_view text_of(const ptx::instruction& what) {
  return {what.start, std::strchr(what.start, ';') + 1};
}

}  // namespace texcheck::probe

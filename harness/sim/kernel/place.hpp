#pragma once

#include <span>

#include "report/record.hpp"
#include "sim/kernel/code.hpp"

namespace texcheck::sim {

/// The user's line for an op, or else for the innermost of the calls that led to it.
inline report::place place_of(const kernel& code, std::span<const u32> op_and_calls) {
  report::place found{.function = ptx::source_name(code.routines[0].source->name)};
  for (const u32 one : op_and_calls) {
    const auto [routine, instruction] = code.origins[one];
    if (instruction == nullptr) continue;
    if (const auto line = code.routines[routine].file->user_line(*instruction)) {
      found.file = line->file;
      found.line = line->line;
      break;
    }
  }
  return found;
}

}  // namespace texcheck::sim

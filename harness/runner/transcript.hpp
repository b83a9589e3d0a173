// A transcript is what a variant printed and how it ended, as printable lines. It is what a golden
// holds and what is compared.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runner/process.hpp"
#include "runner/text.hpp"

namespace texcheck::runner {

inline constexpr std::string_view outcome_prefix = "outcome: ";

lines transcript_of(const process_result& process);

/// From a log whose first line is the compiler's exit status. Paths and line numbers are left out.
lines transcript_of_compile(std::string_view log);

/// The last word on how it ended, such as "sticky cudaErrorIllegalAddress" or "signal SIGSEGV".
std::string outcome_of(const lines& transcript);

/// The program ended in good order, and its own checks passed.
bool is_right(const lines& transcript);

/// The program reached its end with no CUDA error, right or not.
bool is_clean(const lines& transcript);

std::optional<std::string> skip_reason(const lines& transcript);

/// The number of lines up to and including the one that announces undefined behaviour, if any.
std::optional<std::size_t> defined_length(const lines& transcript);

}  // namespace texcheck::runner

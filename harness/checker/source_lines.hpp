#pragma once

#include <span>

#include "report/record.hpp"

namespace texcheck::checker {

/// Gives each place that has a host call stack the user's innermost line, or without debug
/// information its function. It asks addr2line, once for each binary.
void find_source_lines(std::span<report::place* const> places);

}  // namespace texcheck::checker

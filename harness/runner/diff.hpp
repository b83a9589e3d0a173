#pragma once

#include <string>

#include "runner/text.hpp"

namespace texcheck::runner {

/// A unified diff of at most 100 lines, made by diff(1).
lines unified_diff(const std::string& want_name, const lines& want, const lines& got);

}  // namespace texcheck::runner

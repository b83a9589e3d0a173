#pragma once

#include <ostream>
#include <span>
#include <string>

#include "runner/result.hpp"

namespace texcheck::runner {

/// One test case for each variant. `backend` says what they ran on.
void write_junit(std::ostream& out, std::span<const result> results, const std::string& backend,
                 seconds time);

}  // namespace texcheck::runner

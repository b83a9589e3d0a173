#pragma once

#include <string>

#include "conform/sweep.hpp"

namespace texcheck::cli {

/// A row for each family, and one for their sum.
std::string conformance_table(const conform::sweep& done);

/// The smallest configuration, the access, both results and the command that repeats it.
std::string mismatch_text(const conform::mismatch& found, const std::string& repeat);

}  // namespace texcheck::cli

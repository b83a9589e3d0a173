#pragma once

#include <filesystem>
#include <string>

#include "checker/collect.hpp"

namespace texcheck::cli {

/// Each finding and each halt, as text for people. Lessons are under `cases`.
std::string findings_text(const report::record& all, const std::filesystem::path& cases);

/// "1 error, 2 warnings"
std::string counts_text(const checker::outcome& result);

}  // namespace texcheck::cli

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "runner/gpus.hpp"
#include "runner/text.hpp"

namespace texcheck::runner {

/// A transcript and what recorded it. docs/goldens.md gives the format.
struct golden {
  platform recorded_on;
  lines transcript;
};

std::string format_golden(const golden& what);

/// Throws an error that names the line at fault.
golden parse_golden(std::string_view text);

/// Throws an error that names the file.
golden read_golden(const std::filesystem::path& path);

}  // namespace texcheck::runner

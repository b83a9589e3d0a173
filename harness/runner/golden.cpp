#include "runner/golden.hpp"

#include <fmt/format.h>

#include "runner/error.hpp"
#include "runner/files.hpp"

namespace texcheck::runner {
namespace {

constexpr std::string_view format_version = "1";
constexpr std::ptrdiff_t header_lines = 4;

std::string field(const lines& text, std::size_t line, std::string_view name) {
  const std::string start = fmt::format("# {}: ", name);
  if (line >= text.size() || !text[line].starts_with(start)) {
    throw error(fmt::format("line {} should start with '{}'", line + 1, start));
  }
  return text[line].substr(start.size());
}

}  // namespace

std::string format_golden(const golden& what) {
  const platform& on = what.recorded_on;
  return fmt::format("# texcheck golden: {}\n# gpu: {}\n# driver: {}\n# toolkit: {}\n{}",
                     format_version, on.gpu, on.driver, on.toolkit, join_lines(what.transcript));
}

golden parse_golden(std::string_view text) {
  const lines all = printable(split_lines(text));
  if (const std::string version = field(all, 0, "texcheck golden"); version != format_version) {
    throw error(fmt::format("its format is '{}', and this texcheck reads format {}", version,
                            format_version));
  }
  golden result{{field(all, 1, "gpu"), field(all, 2, "driver"), field(all, 3, "toolkit")}, {}};
  result.transcript.assign(all.begin() + header_lines, all.end());
  return result;
}

golden read_golden(const std::filesystem::path& path) {
  const std::string text = read_file(path);
  try {
    return parse_golden(text);
  } catch (const error& why) {
    throw error(fmt::format("{} is not a golden: {}", path.string(), why.what()));
  }
}

}  // namespace texcheck::runner

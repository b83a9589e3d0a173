#include "conform/recording.hpp"

#include <fmt/format.h>

#include <regex>

#include "conform/dice.hpp"
#include "runner/error.hpp"
#include "runner/text.hpp"

namespace texcheck::conform {

std::uint64_t digest_of(std::span<const texel> results) {
  std::uint64_t digest = results.size();
  for (const texel& one : results) {
    for (const std::uint32_t word : one.bits) digest = dice::mixed(digest + 1) ^ word;
  }
  return dice::mixed(digest);
}

std::string format_recording(const recording& what) {
  std::string text = fmt::format("# recorded on {}\n# seed {}, {} accesses each\n", what.platform,
                                 what.seed, what.accesses);
  for (const auto& [index, digest] : what.digests) {
    text += fmt::format("{} {:016x}\n", index, digest);
  }
  return text;
}

recording parse_recording(std::string_view text) {
  const runner::lines all = runner::split_lines(text);
  const auto match = [&](std::size_t line, const std::regex& form) {
    std::smatch parts;
    if (line >= all.size() || !std::regex_match(all[line], parts, form)) {
      throw runner::error(fmt::format("line {} of the recording is malformed", line + 1));
    }
    return parts;
  };
  const std::smatch sizes =
      match(1, std::regex("# seed ([0-9]{1,20}), ([0-9]{1,9}) accesses each"));
  recording result{match(0, std::regex("# recorded on (.{1,200})"))[1], std::stoull(sizes[1]),
                   std::stoull(sizes[2])};
  const std::regex entry("([0-9]{1,9}) ([0-9a-f]{16})");
  for (std::size_t line = 2; line < all.size(); ++line) {
    const std::smatch parts = match(line, entry);
    result.digests[std::stoi(parts[1])] = std::stoull(parts[2], nullptr, 16);
  }
  return result;
}

}  // namespace texcheck::conform

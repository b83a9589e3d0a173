#include "runner/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "runner/error.hpp"
#include "runner/files.hpp"
#include "runner/text.hpp"

namespace texcheck::runner {
namespace fs = std::filesystem;
namespace {

case_info read_case(const fs::path& folder) {
  case_info info{folder.parent_path().filename() / folder.filename()};

  constexpr std::string_view marker = "// texcheck: ";
  const fs::path source = folder / "case.cu";
  for (const std::string& line : split_lines(read_file(source))) {
    if (!line.starts_with(marker)) continue;
    const std::string trait = line.substr(marker.size());
    if (trait == "all-devices") {
      info.all_devices = true;
    } else if (trait == "broken-does-not-compile") {
      info.broken_does_not_compile = true;
    } else if (trait.starts_with("finds ")) {
      const std::vector<std::string> words = split(trait, ' ');
      info.findings.emplace(words.begin() + 1, words.end()).erase("nothing");
    } else {
      throw error(
          fmt::format("{}: unknown trait '{}'; there are all-devices, "
                      "broken-does-not-compile and finds RULE...",
                      source.string(), trait));
    }
  }

  if (const fs::path lesson = folder / "README.md"; fs::exists(lesson)) {
    const lines text = split_lines(read_file(lesson));
    if (!text.empty() && text[0].starts_with("# ")) info.title = text[0].substr(2);
    std::erase(info.title, '`');
  }
  return info;
}

}  // namespace

layout layout::under(const fs::path& prefix) {
  return {fs::weakly_canonical(prefix / "share/texcheck/cases"),
          fs::weakly_canonical(prefix / "share/texcheck/expected"), prefix / "libexec/texcheck",
          prefix / "lib/texcheck/sim", prefix / "include"};
}

layout layout::of_this_program() {
  return under(fs::canonical("/proc/self/exe").parent_path().parent_path());
}

std::vector<case_info> find_cases(const fs::path& folder) {
  std::vector<case_info> cases;
  std::error_code missing;
  for (const auto& topic : fs::directory_iterator(folder, missing)) {
    if (!topic.is_directory()) continue;
    for (const auto& entry : fs::directory_iterator(topic)) {
      if (fs::exists(entry.path() / "case.cu")) cases.push_back(read_case(entry));
    }
  }
  if (cases.empty()) throw error(fmt::format("there are no cases in {}", folder.string()));
  std::ranges::sort(cases, {}, &case_info::id);
  return cases;
}

}  // namespace texcheck::runner

#include "course/attempt.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checker/compile.hpp"
#include "course/exercise.hpp"
#include "runner/error.hpp"
#include "runner/files.hpp"
#include "runner/golden.hpp"
#include "runner/judge.hpp"
#include "runner/transcript.hpp"

namespace texcheck::course {
namespace {

namespace fs = std::filesystem;
using namespace runner;

/// What texcheck::expect printed in the fixed program, for each label that the exercise has too.
std::vector<lines> checks_to_keep(const lines& fixed, const std::string& exercise) {
  std::vector<lines> checks;
  for (auto line = fixed.begin(); line != fixed.end(); ++line) {
    const std::size_t colon = line->rfind(": ");
    if (colon == std::string::npos) continue;
    const std::string label = line->substr(0, colon), said = line->substr(colon + 2);
    if (!exercise.contains('"' + label + '"')) continue;
    if (said == "right") {
      const auto is_row = [](const std::string& row) { return row.starts_with(' '); };
      checks.emplace_back(line, std::find_if_not(line + 1, fixed.end(), is_row));
    } else if (is_number(said)) {
      checks.push_back({*line});
    }
  }
  return checks;
}

std::vector<std::string> flags_for(const fs::path& folder, const fs::path& source) {
  std::vector<std::string> flags{"-std=c++20", "-DTEXCHECK_LINKED", "-I" + folder.string()};
  bool several = false;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() != ".cu" || file.filename() == "case.cu") continue;
    const fs::path own = absolute(source).replace_filename(file.filename());
    flags.push_back(exists(own) ? own : file);
    several = true;
  }
  // A fix may share a device variable between the files.
  if (several) flags.emplace_back("-rdc=true");
  return flags;
}

}  // namespace

result judge_attempt(const case_info& info, const observation& seen, const settings& with) {
  const variant what{info, variant_kind::fixed};
  if (const std::optional<result> fault = find_fault(what, seen, with)) return *fault;
  if (seen.skipped) return {what, status::skipped, *seen.skipped, {}, seen.time};

  const lines fixed = read_golden(with.places.expected / (what.id() + ".txt")).transcript;
  const std::string exercise = exercise_of(with.places.cases / info.id).at("case.cu");
  for (lines check : checks_to_keep(fixed, exercise)) {
    if (!std::ranges::search(seen.program, check).empty()) continue;
    check.insert(check.begin(), "the output lacks these lines:");
    return {what, status::failed, "a check of the exercise was changed or removed", check,
            seen.time};
  }
  return {what, status::passed, outcome_of(seen.program), {}, seen.time};
}

result try_attempt(const case_info& info, const fs::path& source, settings with) {
  if (source.extension() != ".cu") {
    throw error(fmt::format("--source takes a .cu file, not '{}'", source.string()));
  }
  const variant what{info, variant_kind::fixed};
  const scratch_folder scratch;
  with.places.programs = scratch.path();
  create_directory(scratch.path() / info.topic());
  try {
    checker::compile(
        source, flags_for(with.places.cases / info.id, source),
        with.simulated ? std::nullopt : std::optional(with.gpus.usable.at(0).capability),
        with.places, scratch.path() / what.id());
  } catch (const checker::compile_error& why) {
    return {what, status::failed, "does not compile", split_lines(why.messages)};
  }
  result verdict{what, status::failed, "did not run"};
  execute(std::span(&what, 1), with,
          [&](std::size_t, const observation& seen) { verdict = judge_attempt(info, seen, with); });
  return verdict;
}

}  // namespace texcheck::course

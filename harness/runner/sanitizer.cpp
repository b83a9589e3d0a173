#include "runner/sanitizer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>
#include <string_view>

#include "runner/transcript.hpp"

namespace texcheck::runner {
namespace {

constexpr std::string_view prefix = "=========";

/// A report's first line without what changes from run to run or from compiler to compiler.
std::string kind_of(const std::string& headline) {
  static const std::regex api_error(R"(^Program hit (\w+) .* call to (\w+).*)");
  static const std::regex leak(R"(^Leaked [0-9,]+ bytes from CUDA (\w+).*)");
  static const std::regex detail(R"(( of size| at| on address| between) .*| ?[0-9][0-9,]* bytes)");
  const std::string start = headline.substr(0, 300);
  std::smatch match;
  if (std::regex_match(start, match, api_error)) return match.format("$1 from $2");
  if (std::regex_match(start, match, leak)) return match.format("Leaked $1");
  if (start.starts_with("Leaked")) return "Leaked device memory";
  return std::regex_replace(start, detail, "");
}

bool is_report(const std::string& text) {
  return !text.empty() && text[0] != ' ' && text != "COMPUTE-SANITIZER" &&
         !text.contains("SUMMARY: ") && text != "Target application returned an error";
}

lines verdict_of(const lines& messages, const lines& program) {
  lines kinds;
  std::set<std::string> seen;
  for (const std::string& text : messages) {
    if (!is_report(text)) continue;
    // A program that stops at an error frees nothing. That is not the mistake.
    if (text.starts_with("Leaked") && !is_clean(program)) continue;
    // Later calls repeat an error, so it counts once, for the first call that returned it.
    const std::string kind = kind_of(text);
    // That is how memcheck ends a kernel. After many reports, it may or may not be printed.
    if (kind.starts_with("Invalid ")) seen.insert("cudaErrorLaunchFailure");
    if (seen.insert(kind.substr(0, kind.find(" from "))).second) kinds.push_back(kind);
  }
  if (kinds.empty()) return silent_verdict();
  kinds.push_back(fmt::format("{}reported", outcome_prefix));
  return kinds;
}

}  // namespace

sanitizer sanitizer::find(const std::string& tool, const std::vector<std::string>& folders) {
  return {find_toolkit_program("compute-sanitizer", "cuda-sanitizer-api", folders), tool};
}

std::vector<std::string> sanitizer::arguments_for(const std::string& target) const {
  std::vector<std::string> arguments{program, "--tool", tool, "--show-backtrace", "no"};
  if (tool == "memcheck") arguments.insert(arguments.end(), {"--leak-check", "full"});
  arguments.push_back(target);
  return arguments;
}

sanitized_run separate_sanitizer(const process_result& process) {
  sanitized_run run;
  run.log = printable(split_lines(process.output));
  lines own, messages;
  for (const std::string& line : run.log) {
    if (line.starts_with(prefix)) {
      messages.push_back(line.substr(std::min(line.size(), prefix.size() + 1)));
    } else {
      own.push_back(line);
    }
  }
  process_result alone = process;
  alone.output = join_lines(own);
  run.program = transcript_of(alone);

  const bool summed_up = std::ranges::any_of(messages, [](const std::string& text) {
    return text.starts_with("ERROR SUMMARY") || text.starts_with("RACECHECK SUMMARY");
  });
  if (summed_up && process.how == ending::exited) run.verdict = verdict_of(messages, run.program);
  return run;
}

lines silent_verdict() { return {fmt::format("{}sees nothing", outcome_prefix)}; }

}  // namespace texcheck::runner

#include "runner/transcript.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace texcheck::runner {
namespace {

constexpr std::string_view right_outcome = "clean, right result";
constexpr std::string_view skipped_prefix = "skipped, ";

std::string outcome_line(std::string_view outcome) {
  return fmt::format("{}{}", outcome_prefix, outcome);
}

/// The status with which texcheck::finish() and texcheck::skip() follow each outcome.
int status_after(std::string_view outcome) {
  if (outcome.starts_with(skipped_prefix)) return 77;
  return outcome == right_outcome ? 0 : 1;
}

}  // namespace

lines transcript_of(const process_result& process) {
  lines text = printable(split_lines(process.output));
  switch (process.how) {
    case ending::exited:
      // The program's own outcome stands if it is its last line and the exit status bears it out.
      if (text.empty() || !text.back().starts_with(outcome_prefix) ||
          status_after(outcome_of(text)) != process.code) {
        text.push_back(outcome_line(fmt::format("exit status {}", process.code)));
      }
      break;
    case ending::signalled:
      text.push_back(outcome_line("signal " + signal_name(process.code)));
      break;
    case ending::timed_out:
      text.push_back(outcome_line("time-out"));
      break;
    case ending::flooded:
      text.resize(std::min<std::size_t>(text.size(), 20));
      text.push_back(outcome_line("too much output"));
      break;
    case ending::not_started:
      text.push_back(outcome_line("not started"));
      break;
  }
  return text;
}

lines transcript_of_compile(std::string_view log) {
  constexpr std::string_view marker = ": error: ";
  const lines messages = printable(split_lines(log));
  lines text;
  for (const std::string& line : messages) {
    const std::size_t at = line.find(marker);
    if (at != std::string::npos) text.push_back("error: " + line.substr(at + marker.size()));
  }
  const bool compiled = !messages.empty() && messages[0] == "0";
  text.push_back(outcome_line(compiled ? "compiles" : "does not compile"));
  return text;
}

std::string outcome_of(const lines& transcript) {
  if (transcript.empty() || !transcript.back().starts_with(outcome_prefix)) return "";
  return transcript.back().substr(outcome_prefix.size());
}

bool is_right(const lines& transcript) { return outcome_of(transcript) == right_outcome; }

bool is_clean(const lines& transcript) { return outcome_of(transcript).starts_with("clean"); }

std::optional<std::string> skip_reason(const lines& transcript) {
  const std::string outcome = outcome_of(transcript);
  if (!outcome.starts_with(skipped_prefix)) return std::nullopt;
  return outcome.substr(skipped_prefix.size());
}

std::optional<std::size_t> defined_length(const lines& transcript) {
  const auto marker = std::ranges::find_if(transcript, [](const std::string& line) {
    return line.starts_with("undefined from here: ");
  });
  if (marker == transcript.end()) return std::nullopt;
  return marker - transcript.begin() + 1;
}

}  // namespace texcheck::runner

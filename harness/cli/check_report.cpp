#include "cli/check_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "rules/rule.hpp"
#include "runner/error.hpp"
#include "runner/files.hpp"
#include "runner/text.hpp"

namespace texcheck::cli {
namespace {

namespace fs = std::filesystem;

/// Names and source lines are the user's, and must not steer the terminal.
std::string harmless(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
  return text;
}

std::string shortened(const fs::path& path) {
  const fs::path near = path.lexically_normal().lexically_proximate(fs::current_path());
  return *near.begin() == ".." ? path.lexically_normal() : near;
}

std::string line_text(const report::place& at) {
  return fmt::format("{}:{}", shortened(at.file), at.line);
}

std::string source_text(const report::place& at) {
  try {
    const runner::lines all = runner::split_lines(runner::read_file(at.file));
    return at.line <= all.size()
               ? fmt::format("{:5} | {}\n", at.line, all[at.line - 1].substr(0, 200))
               : "";
  } catch (const runner::error&) {
    return "";
  }
}

std::string place_text(const report::place& at, const std::string& more) {
  const std::string function = at.function.empty() ? "" : " in " + at.function;
  if (at.line != 0)
    return fmt::format("  --> {}{}{}\n{}", line_text(at), function, more, source_text(at));
  if (function.empty()) return "";
  return fmt::format("  -->{}{} (for its line, build with -g -lineinfo)\n", function, more);
}

std::string entry(const std::string& label, const std::string& text) {
  return fmt::format("  {:8} {}\n", label + ':', text);
}

std::string text_of(const report::finding& one) {
  std::string more = one.thread.empty() ? "" : ", " + one.thread;
  if (one.count > 1) more += fmt::format(", {} times", one.count);
  std::string text = fmt::format("{}[{}]: {}\n{}", report::name_of(one.level), one.rule,
                                 one.message, place_text(one.at, more));
  for (const report::finding::aside& aside : one.asides) {
    const std::string in = aside.at.function.empty() ? "" : " in " + aside.at.function;
    text +=
        entry(aside.label, aside.text + (aside.at.line != 0 ? " at " + line_text(aside.at) : in));
  }
  text += entry("effect", one.effect) + entry("fix", one.fix);
  if (const rules::rule_info* broken = rules::rule_named(one.rule))
    text += entry("lesson", fmt::format("texcheck explain {}", broken->lesson));
  return text;
}

/// One entry for each cause.
std::string unchecked_text(const report::record& all) {
  std::map<std::string, std::vector<std::string>> by_cause;
  for (const report::unchecked_kernel& one : all.unchecked) by_cause[one.cause].push_back(one.name);
  std::string text;
  for (const auto& [cause, names] : by_cause)
    text += fmt::format("\nnot checked, as {}\n  --> {}\n", cause, fmt::join(names, "\n  --> "));
  return text;
}

}  // namespace

std::string findings_text(const report::record& all) {
  std::string text;
  for (const report::finding& one : all.findings) text += '\n' + text_of(one);
  for (const report::halt& one : all.halts)
    text += fmt::format("\nstopped: {}\n{}", one.cause, place_text(one.at, ""));
  text += unchecked_text(all);
  return text.empty() ? text : harmless(text + '\n');
}

std::string left_running_text(const std::vector<std::string>& names) {
  if (names.empty()) return "";
  return harmless(fmt::format("texcheck: still running, and not checked from here on: {}\n",
                              fmt::join(std::set(std::from_range, names), ", ")));
}

std::string counts_text(const checker::outcome& result) {
  using enum report::severity;
  std::vector<std::string> parts;
  for (const report::severity level : {error, warning, note}) {
    const std::ptrdiff_t count = result.count(level);
    if (count > 0)
      parts.push_back(fmt::format("{} {}{}", count, report::name_of(level), count == 1 ? "" : "s"));
  }
  if (!result.record.halts.empty()) parts.insert(parts.begin(), "not checked to its end");
  if (const std::size_t count = result.record.unchecked.size(); count > 0)
    parts.push_back(fmt::format("{} kernel{} not checked", count, count == 1 ? "" : "s"));
  if (parts.empty())
    parts.emplace_back(result.record.processes == 0 ? "no CUDA call, so nothing was checked"
                                                    : "no findings");
  if (result.ignored > 0) parts.push_back(fmt::format("{} ignored", result.ignored));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace texcheck::cli

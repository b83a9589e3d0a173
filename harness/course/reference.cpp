#include "course/reference.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "rules/rule.hpp"
#include "runner/files.hpp"
#include "runner/golden.hpp"
#include "runner/sanitizer.hpp"
#include "runner/transcript.hpp"

namespace texcheck::course {
namespace {

using namespace runner;

constexpr std::string_view notice =
    "<!-- Generated: `cmake --build build --target reference` rewrites this page. -->";

std::string link_to(std::string_view id) {
  return fmt::format("[{0}](../cases/{0}/README.md)", id);
}

std::string rules_page() {
  using enum rules::rule;
  const std::map<rules::rule, std::string_view> sections{
      {channel_format, "Calls that CUDA refuses"},
      {width_in_elements, "Calls that CUDA accepts"},
      {invalid_handle, "In a kernel"},
      {never_written, "Over time"}};
  std::string page = fmt::format(
      "# Rules\n\n{}\n\nWhat [`texcheck check`](check.md) finds. The ids are stable, and "
      "`texcheck explain RULE` shows a rule's lesson.\n",
      notice);
  for (const rules::rule_info& one : rules::all_rules()) {
    if (const auto section = sections.find(one.is); section != sections.end()) {
      page += fmt::format("\n## {}\n\n| Rule | Finds | Lesson |\n|---|---|---|\n", section->second);
    }
    page += fmt::format("| `{}` | {} | {} |\n", one.id, one.summary, link_to(one.lesson));
  }
  return page;
}

/// What one tool makes of a broken program.
struct verdict {
  std::string text;
  bool applies = true;
  bool reports = true;
};

verdict cuda_verdict(const golden& broken) {
  const std::string outcome = outcome_of(broken.transcript);
  const std::string where = broken.recorded_on.driver == "none" ? " (simulator-recorded)" : "";
  if (outcome == "does not compile") return {outcome, false};
  lines errors;
  for (const std::string& line : broken.transcript) {
    const std::size_t at = line.find(" cudaError");
    if (at == std::string::npos) continue;
    const std::string name = split(line.substr(at + 1), ' ')[0];
    if (!std::ranges::contains(errors, name)) errors.push_back(name);
  }
  if (errors.empty())
    return {(is_clean(broken.transcript) ? "nothing" : outcome) + where, true, false};
  return {fmt::format("`{}`{}{}", fmt::join(errors, "`, then `"),
                      outcome.starts_with("sticky") ? ", sticky" : "", where)};
}

verdict sanitizer_verdict(const case_info& info, const layout& places) {
  if (info.broken_does_not_compile) return {"not run", false};
  lines parts;
  for (const char* tool : sanitizer_tools) {
    const lines said =
        read_golden(places.expected / fmt::format("{}.{}.txt", info.id, tool)).transcript;
    if (const auto reason = skip_reason(said)) return {"not run: " + *reason, false};
    if (outcome_of(said) != "reported") continue;
    const auto reports =
        std::span(said).first(said.size() - 1).subspan(defined_length(said).value_or(0));
    const auto own = std::ranges::find_if(
        reports, [](const std::string& line) { return !line.starts_with("cudaError"); });
    parts.push_back(
        fmt::format("{}: {}", tool, own == reports.end() ? "just the error" : '`' + *own + '`'));
  }
  if (parts.empty()) return {"nothing", true, false};
  return {fmt::format("{}", fmt::join(parts, "; "))};
}

verdict checker_verdict(const case_info& info) {
  if (!info.findings) return {"not run", false};
  if (info.findings->empty()) return {"nothing", true, false};
  return {fmt::format("`{}`", fmt::join(*info.findings, "`, `"))};
}

std::string tally(const std::vector<verdict>& column) {
  const auto reports = [](const verdict& one) { return one.applies && one.reports; };
  return fmt::format("{} of {}", std::ranges::count_if(column, reports),
                     std::ranges::count(column, true, &verdict::applies));
}

std::string cases_page(const layout& places) {
  std::vector<verdict> cuda, sanitizer, checker;
  std::set<std::string> platforms;
  std::string tables, topic;
  const std::vector<case_info> cases = find_cases(places.cases);
  for (const case_info& info : cases) {
    if (info.topic() != topic) {
      topic = info.topic();
      tables += fmt::format(
          "\n## {}\n\n| Case | CUDA | compute-sanitizer | `texcheck check` |\n|---|---|---|---|\n",
          topic);
    }
    const golden broken = read_golden(places.expected / (info.id + ".broken.txt"));
    if (broken.recorded_on.driver != "none") platforms.insert(broken.recorded_on.text());
    cuda.push_back(cuda_verdict(broken));
    sanitizer.push_back(sanitizer_verdict(info, places));
    checker.push_back(checker_verdict(info));
    // The title as the lesson writes it, with its markup.
    const std::string title =
        split_lines(read_file(places.cases / info.id / "README.md")).at(0).substr(2);
    tables += fmt::format("| {}: {} | {} | {} | {} |\n", link_to(info.id), title, cuda.back().text,
                          sanitizer.back().text, checker.back().text);
  }
  return fmt::format(R"(# The cases

{}

What CUDA, compute-sanitizer and [`texcheck check`](check.md) each report on the broken program of
the {} cases. To find a case from what you see, use the [index by symptom](symptoms.md).

| Tool | Broken programs on which it reports something |
|---|---|
| CUDA, by an error code | {} |
| compute-sanitizer, by memcheck, racecheck or initcheck | {} |
| `texcheck check`, by an error or a warning | {} |

The cases and the checker were written together, so these counts say little about other programs.

The first two columns come from the [goldens](goldens.md), recorded on
{}.
A sticky error ruins the context. "Just the error" means that the tool repeats CUDA's error code;
otherwise its first report of its own is given. The last column names the [rules](rules.md) that
`texcheck run --check` requires.
{})",
                     notice, cases.size(), tally(cuda), tally(sanitizer), tally(checker),
                     fmt::join(platforms, " and on "), tables);
}

}  // namespace

std::map<std::string, std::string> reference_pages(const layout& places) {
  return {{"cases.md", cases_page(places)}, {"rules.md", rules_page()}};
}

}  // namespace texcheck::course

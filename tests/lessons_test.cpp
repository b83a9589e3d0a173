// The lessons quote the cases and the goldens. These tests fail when a quotation goes stale.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <regex>

#include "course/reference.hpp"
#include "rules/rule.hpp"
#include "runner/golden.hpp"
#include "runner/sanitizer.hpp"
#include "runner/suite.hpp"
#include "runner/transcript.hpp"
#include "support/sandbox.hpp"

using namespace texcheck::runner;
using namespace texcheck::test;
namespace fs = std::filesystem;

namespace {

fs::path source(const std::string& relative) { return fs::path(TEXCHECK_SOURCE) / relative; }

lines block_of(const lines& page, const std::string& fence) {
  const auto start = std::ranges::find(page, "```" + fence);
  if (start == page.end()) return {};
  return {start + 1, std::find(start + 1, page.end(), "```")};
}

/// The lines of case.cu that one variant compiles.
lines variant_source(const case_info& info, bool fixed) {
  lines kept;
  std::optional<bool> branch_is_fixed;
  for (const std::string& line : split_lines(read_file(source("cases/" + info.id + "/case.cu")))) {
    if (line == "#ifdef FIXED" || line == "#ifndef FIXED") {
      branch_is_fixed = line == "#ifdef FIXED";
    } else if (branch_is_fixed && line == "#else") {
      branch_is_fixed = !*branch_is_fixed;
    } else if (branch_is_fixed && line == "#endif") {
      branch_is_fixed.reset();
    } else if (branch_is_fixed.value_or(fixed) == fixed) {
      kept.push_back(line);
    }
  }
  return kept;
}

std::string sanitizer_row(const case_info& info, const std::string& tool) {
  const lines verdict = read_golden(source("expected/" + info.id + '.' + tool + ".txt")).transcript;
  const auto reports = verdict | std::views::take(verdict.size() - 1) |
                       std::views::drop(defined_length(verdict).value_or(0));
  const std::string said =
      reports.empty() ? outcome_of(verdict) : fmt::format("`{}`", fmt::join(reports, "`; `"));
  return fmt::format("| {} | {} |", tool, said);
}

}  // namespace

TEST_CASE("each lesson shows its case's recorded output, real fix and sanitizer verdicts") {
  for (const case_info& info : find_cases(source("cases"))) {
    INFO(info.id);
    CHECK_FALSE(info.title.empty());
    const lines lesson = split_lines(read_file(source("cases/" + info.id + "/README.md")));
    CHECK(block_of(lesson, "console") ==
          read_golden(source("expected/" + info.id + ".broken.txt")).transcript);

    const lines diff = block_of(lesson, "diff");
    const lines broken = variant_source(info, false), fixed = variant_source(info, true);
    CHECK(std::ranges::any_of(
        diff, [](const std::string& line) { return line.find_first_of("+-") == 0; }));
    for (const std::string& line : diff) {
      if (line.empty() || line == "@@") continue;
      INFO(line);
      CHECK((line[0] == '+' || std::ranges::contains(broken, line.substr(1))));
      CHECK((line[0] == '-' || std::ranges::contains(fixed, line.substr(1))));
    }

    if (info.broken_does_not_compile) continue;
    const std::set<std::string> found = info.findings.value_or(std::set<std::string>{"?"});
    const std::string said =
        found.empty() ? "nothing" : fmt::format("`{}`", fmt::join(found, "` and `"));
    CHECK_THAT(join_lines(lesson), contains("check.md) finds " + said + '.'));
    for (const char* tool : sanitizer_tools) {
      CHECK_THAT(join_lines(lesson), contains(sanitizer_row(info, tool)));
    }
  }
}

TEST_CASE("every link in the documents leads somewhere") {
  std::vector<fs::path> pages{source("README.md")};
  for (const auto& entry : fs::directory_iterator(source("docs"))) {
    if (entry.path().extension() == ".md") pages.push_back(entry);
  }
  for (const case_info& info : find_cases(source("cases"))) {
    pages.push_back(source("cases/" + info.id + "/README.md"));
  }
  const std::regex link(R"(\]\(([\w./-]+)(#[\w-]+)?\))");
  for (const fs::path& page : pages) {
    const std::string text = read_file(page);
    for (std::sregex_iterator at(text.begin(), text.end(), link), end; at != end; ++at) {
      INFO(page << " links to " << at->str(1));
      CHECK(exists(page.parent_path() / at->str(1)));
    }
  }
}

TEST_CASE("the generated pages are up to date") {
  INFO("`cmake --build build --target reference` rewrites them");
  const layout places{source("cases"), source("expected"), {}, {}, {}};
  for (const auto& [name, text] : texcheck::course::reference_pages(places)) {
    CHECK(split_lines(read_file(source("docs/" + name))) == split_lines(text));
  }
}

TEST_CASE("each rule's lesson is a case whose broken variant draws that rule") {
  const std::vector<case_info> cases = find_cases(source("cases"));
  for (const texcheck::rules::rule_info& rule : texcheck::rules::all_rules()) {
    const std::string id(rule.id);
    INFO(id);
    const auto lesson = std::ranges::find(cases, rule.lesson, &case_info::id);
    REQUIRE(lesson != cases.end());
    CHECK(lesson->findings.value_or(std::set<std::string>{}).contains(id));
  }
}

TEST_CASE("the sampler's page shows the example that is compiled") {
  CHECK(block_of(split_lines(read_file(source("docs/sampler.md"))), "cuda") ==
        split_lines(read_file(source("tests/examples/rotate.cu"))));
}

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "course/finder.hpp"
#include "course/terminal.hpp"
#include "rules/rule.hpp"
#include "runner/error.hpp"
#include "runner/golden.hpp"
#include "runner/transcript.hpp"
#include "support/random_text.hpp"
#include "support/sandbox.hpp"

using namespace texcheck;
using namespace texcheck::course;
using namespace texcheck::runner;
using test::contains;

namespace {

constexpr const char* cases_folder = TEXCHECK_SOURCE "/cases";

symptom_index the_index() {
  return read_symptoms(parse_markdown(read_file(TEXCHECK_SOURCE "/docs/symptoms.md")));
}

lines lessons_for(const std::string& query) {
  static const finder search(cases_folder);
  lines ids;
  for (const match& one : search.find(query)) ids.push_back(one.lesson);
  return ids;
}

std::string first_for(const std::string& query) { return lessons_for(query).at(0); }

std::string letters_of(std::string text) {
  std::erase_if(text, [](unsigned char c) { return std::isalnum(c) == 0; });
  return text;
}

std::string without_colour(const std::string& text) {
  static const std::regex code("\x1b\\[[0-9;]*m");
  return std::regex_replace(text, code, "");
}

}  // namespace

TEST_CASE("the index by symptom has every case, and each error under the cases that end in it") {
  const symptom_index index = the_index();
  for (const case_info& info : find_cases(cases_folder)) {
    INFO(info.id);
    CHECK(std::ranges::contains(index.symptoms, info.id, &symptom::lesson));
    const std::string outcome =
        outcome_of(read_golden(TEXCHECK_SOURCE "/expected/" + info.id + ".broken.txt").transcript);
    if (const std::size_t at = outcome.find("cudaError"); at != std::string::npos) {
      CHECK(std::ranges::count(lessons_for(outcome.substr(at)), info.id) == 1);
    }
  }
}

TEST_CASE("each error in the index has the runtime's name and message, and is found by all") {
  const symptom_index index = the_index();
  REQUIRE(!index.errors.empty());
  for (const cuda_error& one : index.errors) {
    CHECK(one.spellings.at(0) == cudaGetErrorName(static_cast<cudaError_t>(one.number)));
    CHECK(std::ranges::count(one.spellings,
                             cudaGetErrorString(static_cast<cudaError_t>(one.number))) == 1);
    const lines found = lessons_for(std::to_string(one.number));
    CHECK(found.at(0) == std::ranges::find(index.symptoms, one.number, &symptom::error)->lesson);
    CHECK(lessons_for(fmt::format("CUDA error {}", one.number)) == found);
    for (const std::string& spelling : one.spellings) CHECK(lessons_for(spelling) == found);
  }
}

TEST_CASE("explain finds each case by its names, each rule, and each symptom by its own words") {
  for (const case_info& info : find_cases(cases_folder)) {
    for (const std::string& name :
         {info.id, info.name(), info.id + ".broken", "cases/" + info.id + "/README.md"}) {
      CHECK(first_for(name) == info.id);
    }
  }
  for (const rules::rule_info& rule : rules::all_rules()) {
    CHECK(first_for(std::string(rule.id)) == rule.lesson);
    CHECK(first_for(fmt::format("error[{}]: whatever follows", rule.id)) == rule.lesson);
  }
  for (const symptom& row : the_index().symptoms) {
    INFO(row.text);
    CHECK(first_for(row.text) == row.lesson);
  }
}

TEST_CASE("explain understands other words for a symptom, and an error with its circumstances") {
  CHECK(first_for("only first row") == "pitch/row-stride");
  CHECK(std::ranges::count(lessons_for("only first row"), "pitch/row-pointers") == 1);
  CHECK(first_for("zeros") == "handles/unbound");
  CHECK(first_for("my picture is DISPLACED by half a pixel") == "sampling/texel-centres");
  CHECK(first_for("cudaMalloc3DArray: invalid argument, with memory free") ==
        "extents/size-limits");
  CHECK(first_for("error 716 with a float4 cast") == "formats/float4-alignment");
  CHECK(lessons_for("cudaDeviceSynchronize failed: cudaErrorMisalignedAddress") ==
        lessons_for("716"));
  CHECK(lessons_for("IllegalAddress") == lessons_for("700"));
  CHECK(first_for("only 1 layer is filled") == "surfaces/layered-upload");
}

TEST_CASE("explain names the nearest when nothing fits, and takes any bytes") {
  CHECK_THROWS_WITH(lessons_for("pitch/row-strdie"),
                    contains("nearest cases are pitch/row-stride"));
  CHECK_THROWS_WITH(lessons_for("stream-rcae"), contains("nearest rule is stream-race"));
  CHECK_THROWS_WITH(lessons_for("12345"), contains("cudaErrorIllegalAddress (700)"));
  CHECK_THROWS_WITH(lessons_for("cudaErrorNoDevice"), contains("cudaErrorIllegalAddress (700)"));
  for (const char* query : {"", "the", "no-such-case", "a recipe for banana bread", "\" OR *"}) {
    CHECK_THROWS_WITH(lessons_for(query), contains("no lesson fits"));
  }
  std::mt19937 random(1);
  for (int i = 0; i < 200; ++i) {
    const std::string query =
        "only first row " + test::random_text(random, 8, i % 2 == 0 ? "" : "\"'*^:()-+ ANDOR2D");
    INFO(query);
    CHECK(!lessons_for(query).empty());
  }
}

TEST_CASE("a page is wrapped, and its links and figures say where they lead") {
  const node page = parse_markdown(
      "# A `title`\r\n\r\nSee [pitch/row-stride](../row-stride/README.md), which\r\n"
      "[leaks](../../handles/leak/README.md) `x * 4`.\n\n"
      "- one two three four five six seven eight nine ten\n\n"
      "| A | B |\n|---|---|\n| été | a long cell that does not fit on just one line |\n\n"
      "```diff\n-  a line of code is never wrapped, however long it is\n```");
  CHECK(render(page, TEXCHECK_SOURCE "/cases/pitch/host-pitch", {.width = 40}) ==
        lines{"A title", "-------", "", "See pitch/row-stride, which leaks",
              "(texcheck explain handles/leak) `x * 4`.", "", "- one two three four five six seven",
              "  eight nine ten", "", "  A    B", "  ---  ---------------------------------",
              "  été  a long cell that does not fit on", "       just one line", "",
              "  -  a line of code is never wrapped, however long it is"});
  CHECK(render(parse_markdown("![rows](README.md)"), TEXCHECK_SOURCE, {.width = 5000}) ==
        lines{"Figure: rows (" TEXCHECK_SOURCE "/README.md)"});
}

TEST_CASE("any page is rendered with no control codes but its colours, at any width") {
  std::mt19937 random(2);
  for (int i = 0; i < 1000; ++i) {
    const std::string text =
        (i % 3 == 0 ? "|a|b|\n|-|-|\n" : "") +
        test::random_text(random, 120, i % 4 == 0 ? "" : "ab 1.\n\n|-#*`>[]()!\x1b\t");
    INFO(text);
    const node page = parse_markdown(text);
    const std::size_t width = random() % 60;
    const std::string plain = join_lines(render(page, "/nowhere", {width, false}));
    CHECK(std::ranges::none_of(plain, [](unsigned char c) { return c < ' ' && c != '\n'; }));
    const std::string coloured =
        without_colour(join_lines(render(page, "/nowhere", {width, true})));
    CHECK(std::ranges::is_permutation(letters_of(coloured), letters_of(plain)));
  }
}

TEST_CASE("explain is coloured on a terminal alone, and exits with 2 when nothing fits") {
  const auto shell = [](const std::string& script) {
    return run_process({{"bash", "-c", script},
                        {{"T", TEXCHECK_PROGRAM}, {"TERM", "xterm"}, {"NO_COLOR", std::nullopt}}});
  };
  const process_result piped = shell(R"("$T" explain only first row)");
  CHECK(piped.code == 0);
  CHECK(piped.output.starts_with("pitch/row-stride: "));
  CHECK_THAT(piped.output, contains("Rows are a pitch apart") && contains("pitch/host-pitch") &&
                               !contains("\x1b") && !contains("```"));
  CHECK_THAT(shell(R"(script -qec '"$T" explain 716' /dev/null)").output, contains("\x1b[32m+"));
  CHECK_THAT(shell(R"(NO_COLOR=1 script -qec '"$T" explain 716' /dev/null)").output,
             contains("x-in-bytes") && !contains("\x1b"));
  CHECK(shell(R"("$T" explain xyzzy)").code == 2);
  CHECK(shell(R"("$T" explain)").code == 2);
}

#include "runner/golden.hpp"

#include <regex>

#include "runner/error.hpp"
#include "support/random_text.hpp"
#include "support/sandbox.hpp"

using namespace texcheck::runner;
using namespace texcheck::test;

namespace {

golden random_golden(std::mt19937& random) {
  golden result{{"GPU " + random_text(random, 9, "ab: #"), "580.1 (CUDA 13.0)", "13.0.88"}, {}};
  for (auto count = random() % 6; count > 0; --count) {
    result.transcript.push_back(random() % 2 == 0 ? random_text(random, 20) : "# gpu: decoy");
  }
  result.transcript.emplace_back("outcome: time-out");
  result.transcript = printable(result.transcript);
  return result;
}

}  // namespace

TEST_CASE("a golden reads back the same however an editor saved it") {
  std::mt19937 random(4);
  for (int i = 0; i < 200; ++i) {
    const golden original = random_golden(random);
    const std::string text = format_golden(original);
    const std::string crlf = std::regex_replace(text, std::regex("\n"), "\r\n");
    for (const std::string& saved : {text, crlf, text.substr(0, text.size() - 1), text + "\n\n",
                                     crlf.substr(0, crlf.size() - 2), "\xEF\xBB\xBF" + crlf}) {
      const golden read = parse_golden(saved);
      CHECK(read.transcript == original.transcript);
      CHECK(read.recorded_on.text() == original.recorded_on.text());
    }
  }
}

TEST_CASE("a truncated golden is refused or differs") {
  std::mt19937 random(5);
  for (int i = 0; i < 500; ++i) {
    const golden original = random_golden(random);
    const std::string text = format_golden(original);
    try {
      const golden read = parse_golden(text.substr(0, random() % (text.size() - 1)));
      CHECK(read.transcript != original.transcript);
    } catch (const error& why) {
      CHECK_THAT(why.what(), contains("should start with") || contains("its format is"));
    }
  }
}

TEST_CASE("a golden of a later format says so") {
  CHECK_THROWS_WITH(parse_golden("# texcheck golden: 2\n"), contains("reads format 1"));
}

TEST_CASE("platforms are alike across a driver's minor releases only") {
  const platform base{"H100", "580.178.04 (CUDA 13.0)", "13.0.88"};
  CHECK(base.is_like({"H100", "580.65.06 (CUDA 13.0)", "13.0.88"}));
  CHECK_FALSE(base.is_like({"H100", "590.44 (CUDA 13.1)", "13.0.88"}));
  CHECK_FALSE(base.is_like({"T4", base.driver, base.toolkit}));
  CHECK_FALSE(base.is_like({"H100", base.driver, "12.9.86"}));
}

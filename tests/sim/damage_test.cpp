// Damaged PTX, all the way from the parser to a running kernel.
#include <catch2/catch_test_macros.hpp>
#include <map>

#include "ptx/fixtures.hpp"
#include "sim/run_text.hpp"

using namespace texcheck;

TEST_CASE("damaged PTX is refused, faults or runs, and touches nothing but its own memory") {
  const std::string sound = runner::read_file(TEXCHECK_SOURCE "/tests/sim/programs/assorted.ptx");
  REQUIRE(test::run_text(sound) == test::ending::ran);
  std::mt19937 random(1);
  std::map<test::ending, int> endings;
  for (int round = 0; round < 4000; ++round)
    ++endings[test::run_text(test::damaged(sound, random))];
  for (const auto how : {test::ending::malformed, test::ending::unsupported, test::ending::faulted,
                         test::ending::ran}) {
    CHECK(endings[how] > 20);
  }
  CHECK(endings[test::ending::escaped] == 0);
}

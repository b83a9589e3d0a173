// The model against what an H100 returned. After a change to the sweep's generators, record again:
//   texcheck conform --record expected/conform.txt
#include "conform/recording.hpp"

#include <algorithm>
#include <map>

#include "conform/model.hpp"
#include "conform/plan.hpp"
#include "support/sandbox.hpp"

using namespace texcheck;
using namespace texcheck::conform;

namespace {

recording from_hardware() {
  return parse_recording(runner::read_file(TEXCHECK_SOURCE "/expected/conform.txt"));
}

}  // namespace

TEST_CASE("the model returns the recorded hardware's bits in every family") {
  const recording recorded = from_hardware();
  std::map<family, int> configurations;
  for (const auto& [index, digest] : recorded.digests) {
    const trial what = sweep_trial(recorded.seed, index, recorded.accesses);
    INFO(describe(what) << "\nOn a GPU: texcheck conform --seed " << recorded.seed << " --only "
                        << index);
    REQUIRE(digest_of(results_on_host(what, what.accesses)) == digest);
    ++configurations[what.group];
  }
  for (int group = 0; group < static_cast<int>(family::surface_fault); ++group) {
    CHECK(configurations[static_cast<family>(group)] > 250);
  }
  CHECK(configurations[family::surface_fault] > 15);
}

TEST_CASE("a digest notices one wrong bit, and results out of order") {
  std::vector<texel> results = results_on_host(sweep_trial(1, 33, 64), 64);
  const std::uint64_t digest = digest_of(results);
  for (int bit = 0; bit < 64 * 128; bit += 7) {
    std::vector<texel> changed = results;
    changed[bit / 128].bits[bit / 32 % 4] ^= 1U << bit % 32;
    REQUIRE(digest_of(changed) != digest);
  }
  std::ranges::reverse(results);
  CHECK(digest_of(results) != digest);
}

TEST_CASE("a recording reads back, and a damaged one names its line") {
  dice roll(1, 2);
  recording made{"a GPU", roll.wide(), 2048};
  for (int i = 0; i < 50; ++i) made.digests[roll.between(0, 9999)] = roll.wide() >> i;
  const std::string text = format_recording(made);
  CHECK(format_recording(parse_recording(text)) == text);
  CHECK_THROWS_WITH(parse_recording(""), test::contains("line 2"));
  CHECK_THROWS_WITH(parse_recording(text.substr(0, text.size() - 3)),
                    test::contains("is malformed"));
}

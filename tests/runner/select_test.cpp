#include "runner/select.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "runner/text.hpp"
#include "support/sandbox.hpp"

using namespace texcheck::runner;
using texcheck::test::contains;

namespace {

lines ids_of(const std::vector<variant>& variants) {
  lines ids(variants.size());
  std::ranges::transform(variants, ids.begin(), &variant::id);
  return ids;
}

lines pick(const lines& filters) {
  const std::vector<case_info> cases{
      {"formats/half"}, {"formats/half-texel"}, {"handles/pitch-table"}, {"pitch/row-stride"}};
  return ids_of(select_variants(cases, filters));
}

}  // namespace

TEST_CASE("filters select by topic, id, words and glob") {
  const lines stride{"pitch/row-stride.broken", "pitch/row-stride.fixed"};
  CHECK(pick({}).size() == 8);
  for (const char* filter : {"pitch", "pitch/row-stride", "row-stride", "stride", "row*", "p*/*",
                             "cases/pitch/row-stride/"}) {
    CHECK(pick({filter}) == stride);
  }
  CHECK(pick({"pitch", "stride.fixed"}) == stride);
  CHECK(pick({"formats/half.fixed"}) == lines{"formats/half.fixed"});
  CHECK(pick({"half.broken"}) == lines{"formats/half.broken", "formats/half-texel.broken"});
}

TEST_CASE("each filter must match, and a miss names the nearest cases") {
  CHECK_THROWS_WITH(pick({"pitch", "row-strid"}), contains("nearest are pitch/row-stride,"));
  CHECK_THROWS_WITH(pick({"fromats/half"}), contains("nearest are formats/half,"));
  CHECK_THROWS_WITH(pick({""}), contains("no case matches"));
}

TEST_CASE("shards are an even partition that keeps a case together") {
  std::mt19937 random(6);
  for (int round = 0; round < 100; ++round) {
    std::vector<case_info> cases(1 + random() % 30);
    for (std::size_t i = 0; i < cases.size(); ++i) cases[i].id = fmt::format("t/{:02}", i);
    const std::vector<variant> all = select_variants(cases, {});
    const std::size_t count = 1 + random() % cases.size();
    lines joined;
    for (std::size_t index = 1; index <= count; ++index) {
      const lines part = ids_of(take_shard(all, fmt::format("{}/{}", index, count)));
      CHECK(
          (part.size() == cases.size() / count * 2 || part.size() == cases.size() / count * 2 + 2));
      joined.append_range(part);
    }
    std::ranges::sort(joined);
    CHECK(joined == ids_of(all));
  }
}

TEST_CASE("a malformed or empty shard is refused") {
  const std::vector<variant> one{{{"a/b"}}};
  for (const char* shard :
       {"", "1", "0/2", "3/2", "1/0", "-1/2", "1/2x", "1/2/3", "/", "1/99999999999999999999999"}) {
    CHECK_THROWS_WITH(take_shard(one, shard), contains("--shard takes I/N"));
  }
  CHECK_THROWS_WITH(take_shard(one, "2/2"), contains("is empty"));
}

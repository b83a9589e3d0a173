#include "conform/sweep.hpp"

#include <algorithm>
#include <catch2/generators/catch_generators.hpp>
#include <set>

#include "conform/model.hpp"
#include "conform/plan.hpp"
#include "support/sandbox.hpp"

using namespace texcheck;
using namespace texcheck::conform;
using texcheck::test::contains;

namespace {

/// A GPU that agrees with the model, except at access 5 of the trials that `differs` picks.
comparer hardware_where(bool (*differs)(const trial&)) {
  return [differs](const trial& what, window wanted) {
    const std::vector<texel> all = results_on_host(what, wanted.first + wanted.count);
    comparison found{.model = {all.begin() + static_cast<std::ptrdiff_t>(wanted.first), all.end()}};
    found.hardware = found.model;
    if (!differs(what)) return found;
    found.mismatches = 1;
    found.first_mismatch = 5;
    if (5 - wanted.first < wanted.count) found.hardware[5 - wanted.first].bits[0] ^= 1;
    return found;
  };
}

sweep swept(const comparer& compare) {
  sweep done(compare);
  for (int index = 0; index < 400; ++index) {
    const trial what = sweep_trial(5, index, 8);
    if (what.bytes() <= 1 << 14) done.run(index, what);
  }
  return done;
}

}  // namespace

TEST_CASE("a sweep reduces a mismatch to the smallest configuration that shows it") {
  const sweep done = swept(hardware_where([](const trial& what) {
    return what.group == family::array3d && what.size.height >= 3 &&
           what.sampling.addressMode[1] == cudaAddressModeMirror;
  }));
  REQUIRE(done.mismatches().size() == 1);
  const mismatch& found = done.mismatches()[0];
  CHECK_THAT(describe(found.smallest),
             contains("3D 1 x 3 x 1, 1 x ") &&
                 contains("point filter, texel coordinates, clamp/mirror/clamp"));
  CHECK(found.access == 5);
  CHECK((found.hardware.bits[0] ^ found.model.bits[0]) == 1);
  CHECK(done.by_family().at(family::array3d).mismatches == done.total().mismatches);
}

TEST_CASE("a sweep counts host differences and skips, apart from agreement") {
  const comparer sound = hardware_where([](const trial&) { return false; });
  const counts agreed = swept(sound).total();
  CHECK(agreed.on_host > 1000);
  CHECK(agreed.mismatches + agreed.host_differences + agreed.skipped == 0);

  const counts drifted = swept([&](const trial& what, window wanted) {
                           comparison found = sound(what, wanted);
                           for (texel& one : found.model) one.bits[3] ^= 1;
                           return found;
                         }).total();
  CHECK(drifted.host_differences == agreed.on_host);

  const counts starved =
      swept([](const trial&, window) { return comparison{.out_of_memory = true}; }).total();
  CHECK(starved.skipped == agreed.configurations);
  CHECK(starved.accesses == 0);
}

TEST_CASE("the default sweep reaches size 1 and the limit on each axis of each array") {
  std::set<std::tuple<geometry, int, bool>> reached;
  for (int index = 0; index < 6000; ++index) {
    const trial what = sweep_trial(1, index, 1);
    const dimensions limit = largest(what.shape, false);
    int axis = 0;
    for (const auto side : {&dimensions::width, &dimensions::height, &dimensions::depth}) {
      if (what.size.*side == 1) reached.emplace(what.shape, axis, false);
      if (what.size.*side == limit.*side) reached.emplace(what.shape, axis, true);
      ++axis;
    }
  }
  // Linear memory and the sides of cubemaps reach their limits in the exhaustive mode.
  CHECK(std::ranges::count_if(reached, [](const auto& one) {
          return std::get<0>(one) >= geometry::pitch2d && std::get<0>(one) <= geometry::layered2d;
        }) == 6 * 3 * 2);
  CHECK(reached.contains({geometry::layered_cubemap, 2, true}));
}

TEST_CASE("the exhaustive mode has every fraction triple, and every coordinate in each mode") {
  std::set<int> modes;
  for (const trial& what : exhaustive_trials(1)) {
    if (what.group == family::all_fractions) {
      CHECK(what.accesses == 1 << 24);
      const float3 at = request_at(what, 0xff8001).at;
      CHECK((at.x == 0.5f + 1.0f / 256 && at.y == 1 && at.z == 1.5f - 1.0f / 256));
    } else if (what.group == family::all_coordinates) {
      CHECK(what.accesses == std::uint64_t{1} << 32);
      CHECK(request_at(what, 0xc0000000).at.x == -2);
      modes.insert(4 * what.sampling.addressMode[0] + 2 * what.sampling.normalizedCoords +
                   what.sampling.filterMode);
    }
  }
  CHECK(modes.size() == 16);
}

TEST_CASE("conform refuses bad usage, and a machine with no GPU") {
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"", "needs a GPU"},
      {"--seed -1", "--seed"},
      {"--accesses 0", "--accesses"},
      {"--exhaustive --configurations 5", "excludes"},
  }));
  test::sandbox box;
  box.gpus = "";
  const runner::process_result refused = box.shell("texcheck conform " + arguments);
  CHECK(refused.code == 2);
  CHECK_THAT(refused.output, contains(cause));
}

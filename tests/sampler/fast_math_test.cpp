#include <catch2/catch_test_macros.hpp>
#include <texcheck/explain.hpp>

#include "conform/model.hpp"
#include "conform/plan.hpp"
#include "support/fast_math_sampler.hpp"

using namespace texcheck;
using namespace texcheck::conform;

TEST_CASE("fast-math flags and flushing to zero change no result") {
  int fetches = 0;
  for (int index = 0; index < 3000; ++index) {
    const trial what = sweep_trial(11, index, 1);
    if (what.is_surface() || what.bytes() > 8192) continue;
    const std::vector<unsigned char> texels = texels_on_host(what);
    const sampler model = sampler_for(what, texels.data());
    for (int i = 0; i < 100; ++i, ++fetches) {
      const request one = request_at(what, i);
      if (test::fast_math_fetch(model.texels(), what.sampling, one) != model.fetch(one)) {
        FAIL(describe(what) << '\n' << explain(model, one));
      }
    }
  }
  CHECK(fetches > 100000);
}

TEST_CASE("the spelt-out float operations agree with the processor's") {
  dice roll(12, 0);
  const auto any = [&] {
    return roll.one_in(3) ? roll.special() : detail::float_of(roll.word() >> roll.pick(0, 0, 7));
  };
  const auto same = [](float a, float b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  int wrong = 0;
  for (int i = 0; i < 200000; ++i) {
    const float a = any(), b = any();
    if (!same(detail::float_product(a, b), a * b) || !same(detail::float_sum(a, b), a + b)) ++wrong;
  }
  CHECK(wrong == 0);
}

#include <texcheck/matchers.hpp>

#include "conform/model.hpp"
#include "conform/plan.hpp"
#include "sampler/fixtures.hpp"
#include "support/sandbox.hpp"

using namespace texcheck;
using namespace texcheck::test;

namespace {

constexpr std::array<float, 4> texels{0.1f, 1, 10, 11};

sampler square(cudaTextureAddressMode mode = cudaAddressModeClamp) {
  return {image::array(texels.data(), one_float, {2, 2, 0}), linear_filter(mode)};
}

template <class Matcher, class Values>
std::string failure_of(const Values& got, const Matcher& matcher) {
  CHECK_FALSE(matcher.match(results(got)));
  return matcher.toString();
}

}  // namespace

TEST_CASE("an explanation gives the texels, their weights and the rounding") {
  const std::string text = explain(square(), request::tex2D(0.8f, 1.1f));
  CHECK_THAT(runner::read_file(TEXCHECK_SOURCE "/docs/sampler.md"),
             contains("```text\n" + text + "```"));
  CHECK_THAT(explain(square(cudaAddressModeBorder), request::tex2D(0, 0.5f)),
             contains("128/256 of the border = 0\n") && contains("128/256 of texel (0, 0)"));
  CHECK(to_string(request::texCubemapLayered(1, 2, 3, 4).grad({5, 6, 7}, {})) ==
        "texCubemapLayeredGrad(1, 2, 3, 4, {5, 6, 7}, {0, 0, 0})");
  CHECK(to_string(request::tex1DLayered(0.5f, 2).lod(1)) == "tex1DLayeredLod(0.5, 2, 1)");
}

TEST_CASE("the taps of any fetch lie in the image and weigh 256 in all") {
  using namespace texcheck::conform;
  for (int index = 0; index < 1500; ++index) {
    const trial what = sweep_trial(3, index, 1);
    if (what.is_surface() || what.bytes() > 4096) continue;
    const std::vector<unsigned char> stored = texels_on_host(what);
    const sampler model = sampler_for(what, stored.data());
    INFO(describe(what));
    for (int i = 0; i < 30; ++i) {
      int total = 0;
      for (const tap& one : taps_of(model, request_at(what, i))) {
        const dimensions size = model.texels().size(one.level);
        REQUIRE((one.weight >= 0 && one.at.x < size.width && one.at.y < size.height &&
                 one.at.z < size.depth));
        total += one.weight;
      }
      REQUIRE(total == (what.form == request::kind::gather ? 4 * 256 : 256));
    }
  }
}

TEST_CASE("a fetch has the type that CUDA's template argument gives it") {
  const std::array<signed char, 4> stored{-1, 2, -3, 4};
  const sampler model(image::linear(stored.data(), {8, 8, 8, 8, cudaChannelFormatKindSigned}, 4),
                      {});
  CHECK(model.fetch<int>(request::tex1Dfetch(0)) == -1);
  CHECK(model.fetch<char4>(request::tex1Dfetch(0)).z == -3);
  CHECK(model.fetch<ushort2>(request::tex1Dfetch(0)).x == 0xffff);
  CHECK(square().fetch<unsigned>(request::tex2D(1.5f, 0.5f)) == 0x3f800000);
}

TEST_CASE("the matchers report the count and the first and last mismatch") {
  const std::vector<float> want{1, NAN, 0, 4, 5};
  CHECK_THAT(results(want), same_bits_as(want));
  CHECK(failure_of(std::vector<float>{1, NAN, -0.0f, 3, 6}, same_bits_as(want)) ==
        "have 3 that differ\nfirst at [2]: got -0 (0x80000000), want 0 (0x00000000)\n"
        "last at [4]: got 6 (0x40c00000), want 5 (0x40a00000)");
  CHECK(failure_of(std::vector<float>{1}, same_bits_as(want)) == "should be 5");
  CHECK_THAT(failure_of(std::vector<float>{}, same_bits_as(std::vector<float>{})),
             contains("nothing"));
  CHECK_THAT(failure_of(std::vector<uchar2>{{1, 2}}, same_bits_as(std::vector<uchar2>{{1, 3}})),
             contains("got {1, 2}, want {1, 3}"));

  const auto along_row = [](std::size_t i) {
    return request::tex2D(static_cast<float>(i) / 2, 1.5f);
  };
  CHECK_THAT(results(std::vector<float>{10, 10, 10.5f, 11}), fetched_from(square(), 4, along_row));
  CHECK_THAT(failure_of(std::vector<float>{10, 10, std::nextafter(10.5f, 11.0f), 11},
                        fetched_from(square(), 4, along_row)),
             contains("have 1 that differ") && contains("128/256 of texel (1, 1) = 11"));
}

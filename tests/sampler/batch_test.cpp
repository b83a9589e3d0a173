#include <catch2/catch_test_macros.hpp>
#include <texcheck/batch.hpp>
#include <texcheck/matchers.hpp>

#include "conform/model.hpp"
#include "conform/plan.hpp"
#include "sampler/fixtures.hpp"

using namespace texcheck;
using namespace texcheck::conform;

TEST_CASE("a batch gives the single fetch's bits, with each instruction set that runs here") {
  constexpr std::size_t count = 2 * detail::block_length + 5;
  int vectorized = 0, one_by_one = 0;
  for (int index = 0; index < 12000; ++index) {
    const trial what = sweep_trial(7, index, count);
    if (what.is_surface() || what.bytes() > host_bytes / 8 || what.form != request::kind::plain) {
      continue;
    }
    if (what.function != geometry::array2d && what.function != geometry::array3d &&
        what.function != geometry::layered2d)
      continue;

    const std::vector<unsigned char> texels = texels_on_host(what);
    const sampler model = sampler_for(what, texels.data());
    ++(detail::suits_blocks(model) ? vectorized : one_by_one);
    const request pattern = request_at(what, 0);
    std::vector<float> x(count), y(count), z(count);
    for (std::size_t i = 0; i < count; ++i) {
      const float3 at = request_at(what, i).at;
      x[i] = at.x, y[i] = at.y, z[i] = at.z;
    }
    const auto request_for = [&](std::size_t i) {
      return request{pattern.shape, {x[i], y[i], z[i]}, pattern.index};
    };
    INFO(describe(what));
    for (const auto fetcher : detail::block_fetchers<detail::block_length>()) {
      std::vector<float4> got(count);
      detail::fetch_batch(model, pattern, x.data(), y.data(), z.data(), count, got.data(), fetcher);
      REQUIRE_THAT(results(got), fetched_from(model, count, request_for));
    }
  }
  CHECK(vectorized > 1000);
  CHECK(one_by_one > 100);
}

TEST_CASE("each batch call reads its own geometry, and refuses another") {
  const std::vector<float> texels{0, 1, 10, 11, 100, 101, 110, 111}, middle(200, 1);
  const cudaTextureDesc sampling = test::linear_filter();
  const sampler flat(image::array(texels.data(), test::one_float, {2, 2, 0}), sampling);
  const sampler volume(image::array(texels.data(), test::one_float, {2, 2, 2}), sampling);
  const sampler layers(image::array(texels.data(), test::one_float, {2, 2, 2}, cudaArrayLayered),
                       sampling);
  std::vector<float> got(middle.size());
  const float* at = middle.data();

  tex2D_batch(flat, at, at, got.size(), got.data());
  CHECK(got == std::vector(got.size(), 5.5f));
  tex3D_batch(volume, at, at, at, got.size(), got.data());
  CHECK(got == std::vector(got.size(), 55.5f));
  tex2DLayered_batch(layers, at, at, 1, got.size(), got.data());
  CHECK(got == std::vector(got.size(), 105.5f));
  CHECK_THROWS_AS(tex2D_batch(volume, at, at, got.size(), got.data()), refusal);
}

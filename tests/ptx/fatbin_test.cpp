#include "ptx/fatbin.hpp"

#include <catch2/generators/catch_generators.hpp>

#include "ptx/error.hpp"
#include "ptx/fixtures.hpp"
#include "support/sandbox.hpp"

using namespace texcheck;
using namespace texcheck::test;

namespace {

std::string fatbin_of(const std::string& name) {
  const std::string program = runner::read_file(sim_program(name));
  const std::string rest = program.substr(fatbin_offset(program));
  std::uint64_t payload = 0;
  rest.copy(reinterpret_cast<char*>(&payload), sizeof payload, 8);
  return rest.substr(0, 16 + payload);
}

}  // namespace

TEST_CASE("PTX comes out of a fatbin however it was compressed") {
  const std::string fatbin = fatbin_of(GENERATE("user", "user_lz4", "user_uncompressed"));
  CHECK_THAT(ptx::text_in_fatbin(as_bytes(fatbin), 90).value_or(""),
             contains(".target sm_90") && contains("pmevent 1;"));
  CHECK_FALSE(ptx::text_in_fatbin(as_bytes(fatbin_of("user_without_ptx")), 90));
}

TEST_CASE("a fatbin that is cut short or damaged is an error, or gives some text") {
  const std::string whole = fatbin_of(GENERATE("user", "user_lz4", "user_uncompressed"));
  for (std::size_t length = 0; length < whole.size(); length += 1 + length / 64) {
    REQUIRE_THROWS_AS(ptx::text_in_fatbin(as_bytes(whole).first(length), 90), ptx::error);
  }
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 1500; ++round) {
    std::string fatbin = whole;
    char& byte = fatbin[random() % (round % 2 == 0 ? 96 : whole.size())];
    byte = static_cast<char>(byte ^ 1 << random() % 8);
    try {
      const std::string text = ptx::text_in_fatbin(as_bytes(fatbin), 90).value_or("");
      REQUIRE(text.size() <= 16 * whole.size());
    } catch (const ptx::error&) {
      ++refused;
    }
  }
  CHECK(refused > 100);
}

#include "ptx/parse.hpp"

#include <bit>
#include <catch2/generators/catch_generators.hpp>

#include "ptx/contract.hpp"
#include "ptx/error.hpp"
#include "support/sandbox.hpp"

using namespace texcheck;
using test::contains;

namespace {

ptx::module with_body(const std::string& body, const std::string& target = "sm_90") {
  return ptx::parse(".version 9.0\n.target " + target + "\n.entry k() {\n" + body + "\n}");
}

/// Each instruction's opcode, with a minus for each term that is negated.
std::string after_contraction(const std::string& body, const std::string& target = "sm_90") {
  ptx::module code = with_body(body, target);
  ptx::contract(code);
  std::string text;
  for (const ptx::instruction& one : code.functions[0].body) {
    text += ' ' + std::string(one.opcode);
    for (std::size_t i = 1; one.opcode == "fma" && i < 4; ++i) {
      const ptx::term& term = one.operands[i].terms[0];
      text += (term.negated ? "-" : "") + std::string(term.name);
    }
  }
  return text;
}

}  // namespace

TEST_CASE("numbers in PTX, in each notation") {
  const auto [text, as, bits] = GENERATE(table<std::string, std::string, std::uint64_t>({
      {"010", "u32", 8},
      {"0x1FU", "u32", 31},
      {"0b101", "u32", 5},
      {"-2", "s64", ~std::uint64_t{1}},
      {"0f3F800000", "f64", std::bit_cast<std::uint64_t>(1.0)},
      {"0d4000000000000000", "f32", 0x40000000},
      {"-1.5e+1", "f32", std::bit_cast<std::uint32_t>(-15.0f)},
      {"3", "f32", 0x40400000},
  }));
  const ptx::module code = with_body("mov a, " + text + ";");
  const ptx::term& number = code.functions[0].body[0].operands[1].terms[0];
  CHECK(number.bits_as(ptx::type::named(as).value_or(ptx::type{})) == bits);
}

TEST_CASE("an instruction's line is the user's, where a header was inlined") {
  const ptx::module code = ptx::parse(R"(.version 9.0 .entry k() {
    exit;
    .loc 1 15 2
    .loc 2 602 3, function_name $L__info_string0, inlined_at 1 15 2
    .loc 2 595 3, function_name $L__info_string1+4, inlined_at 2 602 3
    exit; }
    .file 1 "/home/\303\251 \"b/blur.cu"
    .file 2 "/opt/cuda/include/texture_indirect_functions.h")");
  CHECK_FALSE(code.user_line(code.functions[0].body[0]));
  const ptx::source_line where =
      code.user_line(code.functions[0].body[1]).value_or(ptx::source_line{});
  CHECK(where.file == "/home/é \"b/blur.cu");
  CHECK(where.line == 15);
  CHECK(ptx::source_name("_ZN2ct4blurILi3EEEvPFffE") == "ct::blur<3>");
}

TEST_CASE("malformed PTX is an error that names its line") {
  const std::string body =
      GENERATE("add a, b", "ld a, [b;", ".reg .b32 %r<;", ".local .align 3 .b8 x[4];",
               ".local .b64 x[99999999999][99999999999];", "mov a, 0x;", "\x01");
  CHECK_THROWS_WITH(with_body("\n" + body + " }"), contains("line 5 of its PTX"));
  CHECK_THROWS_WITH(with_body(std::string(100000, '{')), contains("nested"));
}

// The pairs were compiled with ptxas 13.0 for sm_90, and read with nvdisasm.
TEST_CASE("a product is fused into sums where ptxas fuses it") {
  const std::string product = "ld %a, [p]; ld %b, [p]; mul.f32 %p, %a, %b;", start = " ld ld mul";
  const auto [rest, want] = GENERATE(table<std::string, std::string>({
      {"sub.f32 %r, %c, %p;", " fma-%a%b%c"},
      {"sub.f32 %r, %p, %c; add.f32 %s, %d, %p;", " fma%a%b-%c fma%a%b%d"},
      {"mul.f32 %q, %b, %b; add.f32 %r, %q, %p;", " mul fma%b%b%p"},
      {"sub.f32 %r, %c, %p; st [p], %p;", " sub st"},
      {"@%g bra L; sub.f32 %r, %c, %p; L:", " bra sub"},
      {"L: sub.f32 %r, %c, %p; bra L;", " sub bra"},
      {"sub.rn.f32 %r, %c, %p;", " sub"},
  }));
  CHECK(after_contraction(product + rest) == start + want);
  CHECK_THAT(after_contraction(product + rest, "sm_90, debug"), !contains("fma"));
}

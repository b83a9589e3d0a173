#include "probe/rewrite/sums.hpp"

#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "probe/rewrite/rewrite.hpp"
#include "ptx/parse.hpp"

using namespace texcheck;

namespace {

/// The instructions that write %x once the checks are in.
std::string writers_of_x(const std::string& body, const std::string& target = "sm_90") {
  probe::site_table sites;
  probe::module_facts facts;
  const ptx::module after = ptx::parse(probe::rewrite(
      ptx::parse(".version 9.0\n.target " + target + "\n.address_size 64\n.entry k() {\n" + body +
                 "\n}"),
      [](const std::string&) { return probe::kernel_size(); }, std::nullopt, sites, facts));
  std::string text;
  for (const ptx::instruction& one : after.functions.back().body) {
    if (!one.operands.empty() && one.operands[0].terms.at(0).name == "%x") text += one.spelling();
  }
  return text;
}

}  // namespace

TEST_CASE("checks leave ptxas no choice about a sum of a product") {
  const std::string check = GENERATE("ld.global.f32 %c, [%at];", "st.global.f32 [%at], %c;",
                                     "tex.1d.v4.f32.f32 {%c, %s, %t, %u}, [%h, {%e}];");
  const std::string body = "mul.f32 %p, %a, %b;" + check + "sub.f32 %x, %p, %c;";
  CHECK(writers_of_x(body) == "fma.rn.f32");
  CHECK(writers_of_x(body + "st.global.f32 [%at], %p;") == "sub.rn.f32");
  CHECK(writers_of_x(body, "sm_90, debug") == "sub.f32");
}

TEST_CASE("a sum is rounded if a product may reach it, and else is left alone") {
  const std::string sum = "sub.f32 %x, %p, %c;";
  CHECK(writers_of_x("L:" + sum + "mul.f32 %p, %a, %b; @%g bra L;") == "sub.rn.f32");
  CHECK(writers_of_x("mul.f32 %q, %a, %b; selp.f32 %p, %q, %a, %g;" + sum) == "sub.rn.f32");
  for (const char* space : {".local", ""})
    CHECK(writers_of_x(fmt::format("ld{}.f32 %p, [%at]; {}", space, sum)) == "sub.rn.f32");
  for (const char* space : {".global", ".shared", ".const"})
    CHECK(writers_of_x(fmt::format("ld{}.f32 %p, [%at]; {}", space, sum)) == "sub.f32");
  for (const char* step :
       {"abs.f32 %p, %q;", "mov.f32 %p, %q;", "max.f32 %p, %q, 0.0;", "cvt.ftz.f32.f32 %p, %q;"})
    CHECK(writers_of_x(fmt::format("@%g bra M; mul.f32 %q, %a, %b; M: {} {}", step, sum)) ==
          "sub.rn.f32");
  CHECK(writers_of_x("mul.f32 %q, %a, %b; cvt.rni.f32.f32 %p, %q;" + sum) == "sub.f32");
  CHECK(writers_of_x("mul.lo.s32 %i, %j, 3; cvt.rn.f32.s32 %p, %i;" + sum) == "sub.f32");
  CHECK(writers_of_x("mov.f32 %c, 1.0; add.f32 %p, %p, %c;" + sum) == "sub.f32");
}

TEST_CASE("a fused sum has its factors as they were at the product") {
  const ptx::module code = ptx::parse(
      ".version 9.0\n.target sm_90\n.entry k() {"
      "mul.f32 %p, %a, 1.5; ld.f32 %a, [%at]; sub.f32 %x, %c, %p; }");
  const std::vector<ptx::instruction>& body = code.functions[0].body;
  const probe::spelled_sums sums = probe::spell_out_sums(code, code.functions[0]);
  CHECK(sums.texts.at(body.data()) ==
        "mov.b32 %tc_factor0a, %a; mov.b32 %tc_factor0b, 0f3FC00000; mul.f32 %p, %a, 1.5;");
  CHECK(sums.texts.at(&body[2]) ==
        "{ .reg .b32 %tc_left, %tc_addend; neg.f32 %tc_left, %tc_factor0a; mov.b32 %tc_addend, %c; "
        "fma.rn.f32 %x, %tc_left, %tc_factor0b, %tc_addend; }");
}

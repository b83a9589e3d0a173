#include "probe/rewrite/machine_code.hpp"

#include <fmt/format.h>

#include <catch2/generators/catch_generators.hpp>

#include "probe/ptxas.hpp"
#include "probe/rewrite/rewrite.hpp"
#include "ptx/parse.hpp"
#include "runner/text.hpp"

using namespace texcheck;

namespace {

/// A kernel of each name, which makes %x from %a, %b, %c and %d.
std::string cubin_with(const std::vector<std::pair<std::string, std::string>>& kernels,
                       const std::string& type, const std::string& target) {
  std::string text = ".version 8.0\n.target sm_75\n.address_size 64\n";
  for (const auto& [name, body] : kernels) {
    text += fmt::format(
        ".entry {0}(.param .u64 at) {{ .reg .u64 %at, %own; .reg .u32 %i;"
        ".reg .b{1} %a, %b, %c, %d, %p, %q, %x;"
        "ld.param.u64 %at, [at]; mov.u32 %i, %tid.x; mad.wide.u32 %at, %i, 32, %at;"
        "ld.global.v2.b{1} {{%a, %b}}, [%at]; ld.global.v2.b{1} {{%c, %d}}, [%at+16];"
        "{2} st.global.b{1} [%at], %x; }}\n",
        name, type.substr(1), fmt::format(fmt::runtime(body), type));
  }
  return test::assembled(text, {"-arch=" + target});
}

}  // namespace

TEST_CASE("machine code shows whether a product is fused, and which") {
  const std::string target = GENERATE("sm_75", "sm_86", "sm_90");
  const std::string type = GENERATE("f16", "f32", "f64");
  const std::string left = "mul.rn.{0} %q, %c, %d; neg.{0} %q, %q; fma.rn.{0} %x, %a, %b, %q;";
  const std::string loose = "mul.{0} %p, %a, %b; mul.{0} %q, %c, %d; sub.{0} %x, %p, %q;";
  const std::string own = cubin_with(
      {{"alike", loose}, {"apart", loose}, {"right", loose}, {"gone", loose}}, type, target);
  const std::string other =
      cubin_with({{"alike", left},
                  {"apart", "mul.{0} %p, %a, %b; mul.{0} %q, %c, %d; sub.rn.{0} %x, %p, %q;"},
                  {"right", "mul.rn.{0} %p, %a, %b; neg.{0} %c, %c; fma.rn.{0} %x, %c, %d, %p;"}},
                 type, target);
  INFO(target << ' ' << type);
  CHECK(probe::with_other_arithmetic(own, other) ==
        probe::function_names{"apart", "gone", "right"});
  CHECK(probe::with_other_instructions(own, own).empty());
  CHECK(probe::with_other_instructions(own, other).contains("right"));
}

TEST_CASE("machine code that differs in its guards against denormals has the same arithmetic") {
  const std::string target = GENERATE("sm_75", "sm_86", "sm_90");
  const std::string use =
      GENERATE("div.approx.f32 %x, %c, %p;", "div.full.f32 %x, %c, %p;", "lg2.approx.f32 %x, %p;",
               "rsqrt.approx.f32 %x, %p;", "sqrt.approx.f32 %x, %p;");
  const auto with = [&](const std::string& sum) {
    const std::string rest = "abs.f32 %q, %a;" + sum + ".f32 %p, %q, 1.0;" + use;
    return cubin_with({{"guarded", rest}, {"fused", "mul.f32 %a, %b, %b;" + rest}}, "f32", target);
  };
  INFO(target << ' ' << use);
  const std::string loose = with("add"), rounded = with("add.rn");
  CHECK(probe::with_other_instructions(loose, rounded).contains("guarded"));
  CHECK(probe::with_other_arithmetic(loose, rounded) == probe::function_names{"fused"});
}

TEST_CASE("ptxas fuses a product that has passed through local memory, and no other memory") {
  const std::string target = GENERATE("sm_75", "sm_86", "sm_90");
  const std::string space = GENERATE("local", "shared", "global");
  const auto with = [&](const std::string& sum) {
    const std::string body = fmt::format(
        "{1} mul.f32 %p, %a, %b; st.{0}.f32 [{2}], %p; ld.{0}.f32 %q, [{2}]; st.{0}.f32 [{2}], %d;"
        "{3}.f32 %x, %q, %c;",
        space, space == "global" ? "" : '.' + space + " .f32 cell;",
        space == "global" ? "%at+8" : "cell", sum);
    return cubin_with({{"k", body}}, "f32", target);
  };
  INFO(target << ' ' << space);
  CHECK(probe::with_other_arithmetic(with("add"), with("add.rn")).empty() == (space != "local"));
}

TEST_CASE("of the probe's test kernels, just the one that ptxas fuses unexpectedly is in doubt") {
  const std::string text = runner::read_file(PROBE_PROGRAMS "/kernels.ptx");
  const std::string spelled = probe::with_sums_spelled_out(ptx::parse(text));
  CHECK(probe::with_other_arithmetic(test::assembled(text, {"-arch=sm_90"}),
                                     test::assembled(spelled, {"-arch=sm_90"})) ==
        probe::function_names{"doubtful"});
}

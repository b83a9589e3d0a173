#include "probe/rewrite/rehearsals.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "ptx/parse.hpp"

using namespace texcheck;

namespace {

probe::rehearsal_plan plan_for(const std::string& body, const probe::function_names& in_doubt) {
  const ptx::module file = ptx::parse(
      ".version 9.0\n.target sm_90\n.address_size 64\n"
      ".global .u32 total; .const .u32 table; .const .u32 unused;"
      ".func writes() { st.global.u32 [%at], 1; ld.const.u32 %r, [table]; }"
      ".func (.param .u32 out) reads() { ld.u32 %r, [%at]; st.param.u32 [out], %r; }"
      ".entry k(.param .u32 s) {\n" +
      body + "\n}");
  return probe::plan_rehearsals({&file, 1}, in_doubt).at("k");
}

constexpr const char* steered = "it may be steered by its own writes";

}  // namespace

TEST_CASE("a kernel is not rehearsed if its own writes may steer it") {
  const std::string store = "st.global.u32 [%at], %a;", load = "ld.global.u32 %v, [%at];";
  const auto [start, is_stale] = GENERATE_COPY(table<std::string, bool>({
      {store + load, true},
      {load + store, false},
      {"L:" + load + store + "@%g bra L;", true},
      {"@%g bra L;" + store + "ret; L:" + load, false},
      {"@%g bra L;" + store + "@%h ret; L:" + load, true},
      {"bra M; L:" + load + "bra N; M:" + store + "bra L; N:", true},
      {"@%g bra L;" + store + "bar.sync 0; ret; L: bar.sync 0;" + load, true},
      {"bar.sync 0;" + load + store, false},
      {store + "suld.b.1d.b32.trap {%v}, [%h, {%e}];", true},
      {"suld.b.1d.b32.trap {%v}, [%h, {%e}];" + store, false},
      {store + "ld.global.nc.u32 %v, [%at];", false},
      {store + "ld.const.u32 %v, [table];", false},
      {"st.shared.u32 [%at], %a;" + load, false},
      {"st.u32 [%at], %a; ld.u32 %v, [%at];", true},
      {"ld.volatile.global.u32 %v, [%at];", true},
      {"atom.global.add.u32 %v, [%at], 1;", true},
      {"atom.shared.add.u32 %v, [%at], 1;", false},
      {"L: mov.u32 %v, %w; atom.global.add.u32 %w, [%at], 1; @%g bra L;", true},
      {"atom.global.add.u32 %w, [%at], 1; st.local.u32 [%in], %w; ld.local.u32 %v, [%in];", true},
      {"atom.global.add.u32 %w, [%at], 1; st.local.u32 [%in], %w; ld.param.u32 %v, [s];", false},
      {"call writes, ();" + load, true},
      {load + "call writes, ();", false},
      {"call (back), reads, (); ld.param.u32 %v, [back];", true},
  }));
  const auto [use, steers] = GENERATE(table<std::string, bool>({
      {"st.global.u32 [%to], %v;", false},
      {"setp.lt.u32 %p, %v, 9; selp.u32 %x, 1, 2, %p; st.global.u32 [%to], %x;", false},
      {"cvt.u64.u32 %x, %v; st.global.u32 [%x], 1;", true},
      {"ld.shared.u32 %x, [%v+4];", true},
      {"setp.lt.u32 %p|%q, %v, 9; @%q ret;", true},
      {"tex.1d.v4.f32.s32 {%r, %s, %t, %u}, [%h, {%v}];", true},
      {"tex.level.1d.v4.f32.f32 {%r, %s, %t, %u}, [%h, {%e}], %v;", true},
  }));
  INFO(start << use);
  CHECK(plan_for(start + use, {"k"}).obstacle == (is_stale && steers ? steered : ""));
}

TEST_CASE("a kernel is not rehearsed if it has effects that cannot be left out") {
  const auto [body, obstacle] = GENERATE(table<std::string, std::string>({
      {"call (back), malloc, (size);", "it calls malloc"},
      {"call %rd1, (), prototype;", "it calls through a pointer"},
      {"cp.async.ca.shared.global [%in], [%at], 4;", "it uses cp.async.ca.shared.global"},
      {"barrier.cluster.arrive;", "it uses barrier.cluster.arrive"},
      {"mov.u32 %r, %cluster_ctarank;", "it uses mov.u32"},
      {"call (back), vprintf, (text, values); mov.u64 %at, clusters;", ""},
  }));
  const probe::rehearsal_plan plan = plan_for(body, {});
  CHECK(plan.obstacle == obstacle);
  CHECK(!plan.stands_in);
}

TEST_CASE("a steered kernel stands in, if it is sure and shares nothing with its module") {
  const std::string body = "atom.global.add.u64 %v, [%at], 1; st.global.u32 [%v], 1;";
  CHECK(plan_for(body, {"another"}).stands_in);
  CHECK(plan_for(body, {"another"}).obstacle.empty());
  CHECK(!plan_for("st.global.u32 [%v], 1;", {"another"}).stands_in);
  for (const char* more : {"mov.u64 %at, total;", "call reads, ();"})
    CHECK(plan_for(body + more, {"another"}).obstacle == steered);
}

TEST_CASE("a rehearsal needs the variables that it and its callees name") {
  CHECK(plan_for("mov.u64 %at, total; call writes, ();", {}).variables ==
        std::set<std::string>{"table", "total"});
}

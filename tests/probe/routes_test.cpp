#include <catch2/generators/catch_generators.hpp>

#include "runner/text.hpp"
#include "runner/toolkit.hpp"
#include "support/checked.hpp"
#include "support/sandbox.hpp"

using namespace texcheck;
using namespace texcheck::runner;
using test::contains;

namespace {

std::string built(const std::filesystem::path& program, const lines& flags,
                  const std::string& source = "routes.cu") {
  const std::filesystem::path root = TEXCHECK_SOURCE;
  command nvcc{{find_toolkit_program("nvcc", "cuda-nvcc"), "-std=c++20", "-I", root / "include",
                root / "tests/probe" / source, "-o", program}};
  nvcc.arguments.append_range(flags);
  const process_result run = run_process(nvcc);
  INFO(run.output);
  REQUIRE(run.code == 0);
  return program;
}

void require_checked(const std::string& program, const std::string& route) {
  const auto both = test::check_each({{"--backend", "gpu", "--", program, route},
                                      {"--backend", "gpu", "--", program, route, "broken"}});
  const test::checked &right = both[0], &wrong = both[1];
  INFO(route << '\n' << right.output << wrong.output);
  CHECK(right.code == 0);
  const std::string after_banner = right.output.substr(right.output.find('\n') + 1);
  CHECK_THAT(after_banner, Catch::Matchers::StartsWith(run_process({{program, route}}).output +
                                                       "texcheck: no findings"));
  CHECK(wrong.rules == std::set<std::string>{"texel-centres"});
  for (const std::string& place : wrong.places)
    CHECK_THAT(place, contains(std::filesystem::path(program).filename().string() + ".cu:"));
}

/// The program must print what it does by itself.
std::string report_of(const std::string& program, const std::string& route, int status) {
  const test::checked run = test::check_with({"--backend", "gpu", "--", program, route});
  INFO(route << '\n' << run.output);
  CHECK(run.code == status);
  CHECK_THAT(run.output, contains(run_process({{program, route}}).output));
  return run.output;
}

}  // namespace

TEST_CASE("on a GPU, a mistake is found by whatever route the program reaches it") {
  test::require_gpu();
  const scratch_folder folder;
  const std::string kind = GENERATE("-DSURE", "-DIN_DOUBT");
  INFO(kind);
  const std::string program = built(folder.path() / "routes",
                                    {"-arch=sm_75", "-lineinfo", kind, "-DWITH_NVRTC", "-lnvrtc"});
  const std::string library = built(
      folder.path() / "late.so", {"-arch=sm_75", "-lineinfo", kind, "-shared", "-Xcompiler=-fPIC"});
  for (const std::string& route :
       lines{"runtime", "threads", "child", "reset", library, "nvrtc-ptx", "nvrtc-cubin",
             "nvrtc-unoptimized", "ptx-file"})
    require_checked(program, route);
  if (kind == "-DSURE") return require_checked(program, "graph");
  CHECK_THAT(report_of(program, "graph", 2), contains("since it is in a graph\n  --> blur"));
}

TEST_CASE("on a GPU, a module that checks might change keeps its own code") {
  test::require_gpu();
  const scratch_folder folder;
  const std::string program =
      built(folder.path() / "rehearsed", {"-arch=sm_75", "-lineinfo"}, "rehearsed.cu");
  require_checked(program, "effects");
  require_checked(program, "stands-in");
  CHECK_THAT(report_of(program, "steered", 2), contains("steered by its own writes"));
  CHECK_THAT(report_of(program, "node", 2), contains("in a graph") && contains("misaligned"));
  CHECK_THAT(report_of(program, "refused", 1), contains("[launch-configuration]"));
  CHECK_THAT(report_of(program, "faults", 1), contains("*reinterpret_cast<float2*>(to + 1)"));
  CHECK_THAT(test::check_with({"--backend", "gpu", "--", program, "asserts"}).output,
             contains("cudaSuccess cudaErrorAssert"));
}

TEST_CASE("on a GPU, machine code is not replaced by PTX that says something else") {
  test::require_gpu();
  const scratch_folder folder;
  const auto with = [&](const std::string& define) {
    return built(folder.path() / "routes",
                 {"-gencode=arch=compute_75,code=compute_75", "-arch=native", "-lineinfo", define});
  };
  require_checked(with("-DSURE"), "runtime");
  CHECK_THAT(report_of(with("-DBY_ARCHITECTURE"), "runtime", 2), contains("another architecture"));
}

TEST_CASE("on a GPU, a report outlasts a crash, and names a kernel that never ends") {
  test::require_gpu();
  const scratch_folder folder;
  const std::string program = built(folder.path() / "routes", {"-arch=sm_75", "-lineinfo"});
  CHECK_THAT(test::check_with({"--backend", "gpu", "--", program, "crash", "broken"}).output,
             contains("texel-centres") && contains("died of SIGABRT"));
  CHECK_THAT(test::check_with({"--backend", "gpu", "--", program, "endless"}).output,
             contains("had not ended") && contains("--> endless"));
}

TEST_CASE("on a GPU, a mistake is found however the program was built") {
  test::require_gpu();
  const scratch_folder folder;
  const lines flags =
      GENERATE(lines{"-arch=sm_75", "-G"}, lines{"-arch=sm_75", "-lineinfo", "-rdc=true"},
               lines{"-arch=sm_75", "-lineinfo", "-rdc=true", "-DIN_DOUBT"},
               lines{"-arch=sm_75", "-lineinfo", "--default-stream=per-thread", "-DIN_DOUBT"},
               lines{"-arch=sm_75", "-lineinfo", "--default-stream=per-thread", "--use_fast_math"});
  INFO(flags.back());
  require_checked(built(folder.path() / "routes", flags), "runtime");
}

TEST_CASE("on a GPU, a kernel with no PTX is named, and the program is not called clean") {
  test::require_gpu();
  const scratch_folder folder;
  const std::string program = built(folder.path() / "routes", {"-arch=native"});
  const test::checked run = test::check_with({"--backend", "gpu", "--", program, "runtime"});
  CHECK(run.code == 2);
  CHECK_THAT(run.output, contains("no PTX") && contains("--> blur") && !contains("no findings"));
  CHECK(
      test::check_with({"--backend", "gpu", "--allow-unchecked", "--", program, "runtime"}).code ==
      0);
}

TEST_CASE("on a GPU, a CuPy script's mistake is found") {
  test::require_gpu();
  if (run_process({{"python3", "-c", "import cupy"}}).code != 0) SKIP("python3 has no CuPy");
  const std::string script = TEXCHECK_SOURCE "/tests/probe/resample.py";
  const test::checked right =
      test::check_with({"--backend", "gpu", "--", "python3", script, "0.5"});
  const test::checked wrong = test::check_with({"--backend", "gpu", "--", "python3", script, "0"});
  INFO(right.output << wrong.output);
  CHECK(right.code == 0);
  CHECK(wrong.rules == std::set<std::string>{"texel-centres"});
}

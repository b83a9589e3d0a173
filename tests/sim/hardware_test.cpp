// The simulator against what an H100 recorded.
#include <algorithm>
#include <regex>

#include "conform/recording.hpp"
#include "ptx/fixtures.hpp"
#include "runner/diff.hpp"
#include "runner/simulator.hpp"
#include "support/sandbox.hpp"

using namespace texcheck;
using namespace texcheck::runner;
using test::contains;

namespace {

process_result simulated(const std::vector<std::string>& arguments) {
  const layout built =
      layout::under(std::filesystem::path(TEXCHECK_PROGRAM).parent_path().parent_path());
  return run_process({arguments, simulator(built, 1, "").environment(1)},
                     {.timeout = seconds(280), .output_bytes = 8 << 20});
}

}  // namespace

TEST_CASE("in the simulator every case prints its golden, but for texels that are fresh or freed") {
  const process_result run = run_process({{TEXCHECK_PROGRAM, "run", "--backend", "sim"}});
  CHECK(run.code == 0);
  lines others;
  for (const std::string& line : split_lines(run.output)) {
    std::smatch parts;
    if (std::regex_search(line, parts, std::regex("^(note|skip|FAIL) +(\\S+)")))
      others.push_back(parts[2]);
  }
  CHECK(others == lines{"extents/array-width.broken", "handles/array-freed.broken",
                        "ordering/never-written.broken"});
  CHECK_THAT(split_lines(run.output).front(), contains("the simulator"));
  CHECK_THAT(split_lines(run.output).back(), contains("the simulator"));
}

TEST_CASE("texture and surface instructions in the simulator give the recorded hardware's bits") {
  const scratch_folder folder;
  const std::string path = folder.path() / "conform.txt";
  const process_result run =
      simulated({TEXCHECK_PROGRAM, "conform", "--configurations", "160", "--record", path});
  INFO(run.output);
  const conform::recording got = conform::parse_recording(read_file(path));
  const conform::recording want =
      conform::parse_recording(read_file(TEXCHECK_SOURCE "/expected/conform.txt"));
  CHECK(got.digests.size() > 100);
  for (const auto& [index, digest] : got.digests) {
    INFO("configuration " << index);
    CHECK(digest == want.digests.at(index));
  }
}

TEST_CASE("thousands of valid and invalid calls leave the simulator sound, the same each time") {
  const process_result first = simulated({test::sim_program("calls")});
  CHECK(first.code == 0);
  CHECK((first.output == simulated({test::sim_program("calls")}).output));
  for (const char* status :
       {"Success", "ErrorInvalidValue", "ErrorInvalidPitchValue", "ErrorInvalidFilterSetting"}) {
    CHECK(std::ranges::count_if(split_lines(first.output), [&](const std::string& line) {
            return line.contains(std::string("-> cuda") + status);
          }) > 20);
  }
}

// On a GPU:  build/tests/sim/calls > expected/calls.txt
TEST_CASE("those calls get the answers that a GPU gave") {
  const std::filesystem::path recorded = TEXCHECK_SOURCE "/expected/calls.txt";
  lines want = split_lines(read_file(recorded));
  const lines got = split_lines(simulated({test::sim_program("calls")}).output);
  REQUIRE_THAT(want.at(0), contains("recorded on NVIDIA") && !contains("simulated"));
  want[0] = got.at(0);
  if (got != want) FAIL(join_lines(unified_diff(recorded, want, got)));
  CHECK(got.size() > 6000);
}

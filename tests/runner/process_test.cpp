#include "runner/process.hpp"

#include <csignal>
#include <stdexcept>

#include "runner/text.hpp"
#include "support/sandbox.hpp"

using namespace texcheck::runner;
using namespace texcheck::test;

namespace {

command sh(const std::string& script) { return {{"sh", "-c", script}}; }

}  // namespace

TEST_CASE("an exit status is not mistaken for a signal") {
  const process_result exited = run_process(sh("echo out; echo err >&2; cat; exit 137"));
  CHECK(exited.how == ending::exited);
  CHECK(exited.code == 137);
  CHECK(exited.output == "out\nerr\n");

  const process_result killed = run_process(sh("kill -KILL $$"));
  CHECK(killed.how == ending::signalled);
  CHECK(killed.code == SIGKILL);
}

TEST_CASE("a time-out kills the process and its children") {
  const process_result hung =
      run_process(sh("trap '' TERM; sleep 100 & echo $!; wait"), {.timeout = seconds(1)});
  CHECK(hung.how == ending::timed_out);
  CHECK(has_ended(std::stoi(hung.output)));
}

TEST_CASE("a child that outlives its parent is killed") {
  const process_result left = run_process(sh("sleep 100 & echo $!"));
  CHECK(left.how == ending::exited);
  CHECK(has_ended(std::stoi(left.output)));
}

TEST_CASE("a daemon that holds the pipe open does not hold up the run") {
  const process_result left = run_process(sh("setsid sleep 100 & sleep 0.3; echo $!"));
  CHECK(left.how == ending::exited);
  CHECK(kill(std::stoi(left.output), SIGKILL) == 0);
}

TEST_CASE("a flood of output is cut off") {
  const process_result flood = run_process({{"yes"}}, {.output_bytes = 1000});
  CHECK(flood.how == ending::flooded);
  CHECK(flood.output.size() < 100000);
}

TEST_CASE("a program that cannot start says why") {
  const process_result missing = run_process({{"/no/such/program"}});
  CHECK(missing.how == ending::not_started);
  CHECK_THAT(missing.output, contains("/no/such/program: no such file"));
}

TEST_CASE("jobs overlap, up to their limit") {
  const scratch_folder folder;
  const std::string enter = "cd " + shell_quote(folder.path().string()) + "; ";
  // Each of these ends only once the other has started.
  const std::vector pair{sh(enter + "touch a; until [ -e b ]; do sleep 0.01; done"),
                         sh(enter + "touch b; until [ -e a ]; do sleep 0.01; done")};
  const std::vector exclusive(5, sh(enter + "mkdir lock && sleep 0.02 && rmdir lock"));
  int succeeded = 0;
  const auto count = [&](std::size_t, const process_result& one) {
    succeeded += one.how == ending::exited && one.code == 0 ? 1 : 0;
  };
  run_processes(pair, {.jobs = 2}, count);
  run_processes(exclusive, {.jobs = 1}, count);
  CHECK(succeeded == 7);
}

TEST_CASE("a listener's exception ends the other processes") {
  const scratch_folder folder;
  const std::string file = shell_quote((folder.path() / "pid").string());
  const std::vector commands{sh("echo $$ >" + file + "; exec sleep 100"),
                             sh("until [ -s " + file + " ]; do sleep 0.01; done")};
  const auto fail = [](std::size_t, const process_result&) {
    throw std::runtime_error("full disk");
  };
  CHECK_THROWS_WITH(run_processes(commands, {.jobs = 2}, fail), "full disk");
  CHECK(has_ended(std::stoi(read_file(folder.path() / "pid"))));
}

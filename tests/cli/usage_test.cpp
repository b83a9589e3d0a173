#include <catch2/generators/catch_generators.hpp>

#include "runner/text.hpp"
#include "support/sandbox.hpp"

using namespace texcheck::runner;
using namespace texcheck::test;

TEST_CASE("list gives each case's id and title") {
  const sandbox box;
  box.add("b/longer", "");
  box.add("a/one", "");
  CHECK(box.texcheck({"list"}).output ==
        "a/one     The rule of a/one\nb/longer  The rule of b/longer\n");
  CHECK(box.texcheck({"list", "one"}).output == "a/one  The rule of a/one\n");
}

TEST_CASE("bad usage is exit 2 with the cause") {
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"", "record"},
      {"frobnicate", "frobnicate"},
      {"run a/onr", "nearest are a/one"},
      {"list b", "nearest are a/one"},
      {"run --jobs 0", "--jobs"},
      {"run --timeout nan", "--timeout"},
      {"run --sanitize valgrind", "memcheck"},
      {"run --device 3", "cannot use device 3"},
      {"run --shard 0/2", "--shard"},
      {"run --expected nowhere", "nowhere"},
      {"run --junit bin", "cannot write bin"},
      {"run --junit /dev/full", "No space left"},
  }));
  const sandbox box;
  box.add_recorded("a/one", acts("wrong"));
  const process_result run = box.shell("texcheck " + arguments);
  CHECK(run.code == 2);
  CHECK_THAT(run.output, contains(cause));
}

TEST_CASE("a misspelt trait is refused") {
  const sandbox box;
  box.add("a/one", "", "", "// texcheck: all-device\n");
  CHECK_THAT(box.texcheck({"list"}).output, contains("case.cu: unknown trait 'all-device'"));
}

TEST_CASE("without a usable GPU, run takes the simulator and says why, unless a GPU was demanded") {
  sandbox box;
  box.add_recorded("a/one", acts("wrong"));
  const auto [gpus, why] = GENERATE(table<std::string, std::string>(
      {{"", "no CUDA-capable device"}, {"Pascal:old", "below 7.5"}}));
  box.gpus = gpus;
  const process_result simulated = box.texcheck({"run"});
  const auto report = split_lines(simulated.output);
  CHECK_THAT(report.front(), contains("the simulator") && contains(why));
  CHECK_THAT(report.back(), contains("0 skipped") && contains("the simulator") && contains(why));
  for (const char* command : {"run --backend gpu", "run --device 0", "record", "devices"}) {
    const process_result refused = box.shell(std::string("texcheck ") + command);
    CHECK(refused.code == 2);
    CHECK_THAT(refused.output, contains(why));
  }
}

TEST_CASE("a case sees the chosen GPU, or all usable ones with that one first") {
  const auto [call, one, all] = GENERATE(table<std::string, std::string, std::string>({
      {"texcheck record", "1", "1,2"},
      {"texcheck record --device 2", "2", "2,1"},
      {"CTEST_RESOURCE_GROUP_0_GPUS=id:2,slots:1 texcheck record", "2", "2,1"},
      {"CUDA_VISIBLE_DEVICES=7,GPU-ab,4 CUDA_LAUNCH_BLOCKING=1 texcheck record", "GPU-ab",
       "GPU-ab,4"},
  }));
  sandbox box;
  box.gpus = "Pascal:old,First,Second";
  const std::string script = "echo \"sees $CUDA_VISIBLE_DEVICES$CUDA_LAUNCH_BLOCKING.\"";
  box.add("a/one", script);
  box.add("a/all", script, acts("right"), "// texcheck: all-devices\n");
  REQUIRE(box.shell(call).code == 0);
  CHECK_THAT(read_file(box.golden("a/one.broken")), contains("sees " + one + '.'));
  CHECK_THAT(read_file(box.golden("a/all.broken")), contains("sees " + all + '.'));
}

TEST_CASE("a GPU in exclusive mode gets one process at a time") {
  sandbox box;
  box.gpus = "Shared,Reserved:exclusive";
  CHECK_THAT(box.texcheck({"devices"}).output,
             contains("0\t8 at a time") && contains("1\t1 at a time"));
}

TEST_CASE("a terminal gets colour and progress, and a pipe gets plain lines") {
  const sandbox box;
  box.add_recorded("a/one", acts("wrong"));
  const std::string on_terminal = "script -qec 'texcheck run' /dev/null";
  CHECK_THAT(box.shell(on_terminal).output, contains("\x1b[32mok") && contains("[0/2]"));
  CHECK_THAT(box.shell("NO_COLOR=1 " + on_terminal).output,
             !contains("\x1b[0m") && contains("[0/2]"));
  CHECK_THAT(box.texcheck({"run"}).output,
             !contains("\x1b") && !contains("\r") && contains("2 passed"));
}

TEST_CASE("a signal leaves no child behind and no golden half made") {
  const auto [name, number] =
      GENERATE(table<std::string, int>({{"INT", 2}, {"TERM", 15}, {"HUP", 1}}));
  const std::string verb = GENERATE("run", "record");
  const sandbox box;
  box.add("a/one",
          "trap '' INT TERM HUP; sleep 100 & echo $! >pid; kill -" + name + " $PPID; wait");
  const process_result stopped = box.shell("exec env --default-signal texcheck " + verb);
  CHECK(stopped.how == ending::signalled);
  CHECK(stopped.code == number);
  CHECK(has_ended(std::stoi(read_file(box.path("pid")))));
  CHECK_FALSE(exists(box.path("share/texcheck/expected")));
}

TEST_CASE("the simulator's options are checked") {
  const sandbox box;
  box.add_recorded("a/one", acts("wrong"));
  const auto [options, why] = GENERATE(table<std::string, std::string>({
      {"run --backend sim --sanitize memcheck", "needs a GPU"},
      {"run --backend sim --sim-devices 0", "--sim-devices"},
      {"run --backend sim --sim-devices 3 --device 3", "the simulator has 3"},
      {"record --backend sim", "must be recorded on a GPU"},
  }));
  const process_result refused = box.shell("texcheck " + options);
  CHECK(refused.code == 2);
  CHECK_THAT(refused.output, contains(why));
}

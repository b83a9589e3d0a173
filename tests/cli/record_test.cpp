#include <catch2/generators/catch_generators.hpp>

#include "support/sandbox.hpp"

using namespace texcheck::runner;
using namespace texcheck::test;

TEST_CASE("record writes what ran and where, and shows what changed") {
  const sandbox box;
  box.add_recorded("a/one", acts("refused"));
  CHECK_THAT(read_file(box.golden("a/one.broken")),
             contains("# gpu: Mock GPU\n") && contains("outcome: cleared cudaErrorInvalidValue\n"));
  box.set_program("a/one.broken", acts("crash"));
  CHECK_THAT(box.texcheck({"record"}).output, contains("+outcome: signal SIGABRT"));
  CHECK(box.texcheck({"run"}).code == 0);
  CHECK(box.shell("ls share/texcheck/expected/a").output == "one.broken.txt\none.fixed.txt\n");
}

TEST_CASE("record refuses both variants when the fixed one does not prove itself") {
  const sandbox box;
  box.add_recorded("a/one", acts("wrong"));
  const std::string before = box.shell("cat share/texcheck/expected/a/*").output;
  box.add("a/one", acts("fault"),
          GENERATE(acts("wrong"), acts("unchecked"), acts("fault"), acts("crash"),
                   std::string("true")));
  for (const char* filter : {"one", "one.broken"}) {
    const process_result refused = box.texcheck({"record", filter});
    CHECK(refused.code == 1);
    CHECK_THAT(refused.output, contains("not recorded: the fixed program did not prove"));
  }
  CHECK(box.shell("cat share/texcheck/expected/a/*").output == before);
}

TEST_CASE("record refuses a broken variant that works or floods") {
  const sandbox box;
  box.add("a/one", GENERATE(acts("right"), std::string("yes")));
  CHECK(box.texcheck({"record"}).code == 1);
  CHECK_FALSE(exists(box.golden("a/one.broken")));
}

TEST_CASE("a skip never replaces a golden") {
  const sandbox box;
  box.add_recorded("a/one", acts("wrong"));
  box.set_program("a/one.broken", acts("skip"));
  CHECK_THAT(box.texcheck({"record"}).output, contains("its golden is kept"));
  CHECK_THAT(read_file(box.golden("a/one.broken")), contains("wrong result"));
}

TEST_CASE("a variant recorded as skipped is not a pass or a failure where it does run") {
  const sandbox box;
  const std::string start = "echo 'undefined from here: a foreign handle'; ";
  box.add_recorded("a/one", start + acts("skip"));
  CHECK(box.texcheck({"run", "one.broken"}).code == 77);
  box.set_program("a/one.broken", start + acts("wrong"));
  CHECK_THAT(box.texcheck({"run", "one.broken"}).output,
             contains("0 passed, 0 failed, 0 skipped, 1 with an allowed difference"));
}

TEST_CASE("a write that fails leaves the old golden whole") {
  const sandbox box;
  box.add_recorded("a/one", acts("wrong"));
  const std::string before = box.shell("cat share/texcheck/expected/a/*").output;
  box.set_program("a/one.broken", "seq 1000; " + acts("wrong"));
  const process_result full = box.shell("trap '' XFSZ; ulimit -f 1; texcheck record one.broken");
  CHECK(full.code == 1);
  CHECK_THAT(full.output, contains("cannot write " + box.golden("a/one.broken").string()));
  CHECK(box.shell("cat share/texcheck/expected/a/*").output == before);
}

TEST_CASE("run writes no golden") {
  const sandbox box;
  box.add("a/one", acts("wrong"));
  CHECK(box.texcheck({"run"}).code == 1);
  CHECK_FALSE(exists(box.path("share/texcheck/expected")));
}

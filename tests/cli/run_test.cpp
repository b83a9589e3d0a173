#include <catch2/generators/catch_generators.hpp>
#include <pugixml.hpp>
#include <regex>

#include "runner/text.hpp"
#include "support/sandbox.hpp"

using namespace texcheck::runner;
using namespace texcheck::test;

TEST_CASE("run passes what was recorded and names the platform first and last") {
  const sandbox box;
  box.add_recorded("a/one", acts("fault"));
  const process_result run = box.texcheck({"run"});
  CHECK(run.code == 0);
  const lines report = split_lines(run.output);
  REQUIRE(report.size() == 4);
  CHECK(report[1] == "ok    a/one.broken  sticky cudaErrorIllegalAddress");
  CHECK_THAT(report[0], contains("Mock GPU, driver ") && contains("toolkit 1"));
  CHECK_THAT(report[3], contains("2 passed, 0 failed, 0 skipped") && contains("Mock GPU"));
}

TEST_CASE("a broken variant fails unless it misbehaves in its recorded way") {
  const auto [script, message] = GENERATE(table<std::string, std::string>({
      {"echo extra; " + acts("fault"), "\n+extra\n"},
      {acts("refused"), "-outcome: sticky cudaErrorIllegalAddress\n+cudaFree failed"},
      {acts("right"), "does not misbehave"},
      {acts("crash"), "+outcome: signal SIGABRT"},
      {"sleep 100", "+outcome: time-out"},
      {"yes", "too much output"},
      {"kill -KILL 0", "+outcome: signal SIGKILL"},
  }));
  const sandbox box;
  box.add_recorded("a/one", acts("fault"));
  box.add_recorded("a/two", acts("wrong"));
  box.set_program("a/one.broken", script);
  const process_result run = box.texcheck({"run", "--timeout", "2"});
  CHECK(run.code == 1);
  CHECK_THAT(run.output, contains(message) && contains("3 passed, 1 failed"));
  CHECK(run.output.size() < 5000);
}

TEST_CASE("a golden cannot bless a wrong fix or a mistake that does no harm") {
  const sandbox box;
  box.add_recorded("a/one", acts("wrong"));
  REQUIRE(box.shell("for d in libexec/texcheck/a/one.@ share/texcheck/expected/a/one.@.txt; do "
                    "mv ${d/@/fixed} t; mv ${d/@/broken} ${d/@/fixed}; mv t ${d/@/broken}; done")
              .code == 0);
  CHECK_THAT(box.texcheck({"run"}).output, contains("0 passed, 2 failed"));
}

TEST_CASE("the command that repeats a failure does so") {
  const sandbox box;
  box.add_recorded("a/one", acts("wrong"));
  REQUIRE(box.shell("cp -r share/texcheck/expected \"my 'set'\"; sed -i s/7.5/8.5/ my*/a/*").code ==
          0);
  const std::string output = box.texcheck({"run", "--expected", "my 'set'"}).output;
  CHECK_THAT(output, contains("--- my 'set'/a/one.broken.txt\n+++ this run\n@@"));
  std::smatch repeat;
  REQUIRE(std::regex_search(output, repeat, std::regex("repeat: (.*)")));
  CHECK_THAT(box.shell(repeat[1]).output, contains("0 passed, 1 failed"));
}

TEST_CASE("a missing or unreadable golden is a failure that names the file") {
  sandbox box;
  box.add_recorded("a/one", acts("wrong"));
  box.gpus = GENERATE("Mock GPU", "");
  const std::string harm = GENERATE("rm $f", "rm $f; mkdir $f", ": >$f", "echo junk >$f",
                                    "rm $f; mkfifo $f", "truncate -s 1G $f");
  const process_result run =
      box.shell("f=share/texcheck/expected/a/one.fixed.txt; " + harm + "; texcheck run");
  CHECK(run.code == 1);
  CHECK_THAT(run.output, contains(box.golden("a/one.fixed")) && contains(" 1 failed"));
}

TEST_CASE("goldens pass with CRLF and no final newline") {
  const sandbox box;
  box.add_recorded("a/one", acts("wrong"));
  CHECK(box.shell("f=(share/texcheck/expected/a/*); sed -i 's/$/\\r/' ${f[@]} && "
                  "truncate -s -2 ${f[@]} && texcheck run")
            .code == 0);
}

TEST_CASE("a program that was not built is a failure") {
  const sandbox box;
  box.add_recorded("a/one", acts("wrong"));
  const process_result run = box.shell("rm libexec/texcheck/a/one.broken; texcheck run");
  CHECK(run.code == 1);
  CHECK_THAT(run.output, contains("cannot start"));
}

TEST_CASE("undefined behaviour may differ on another GPU, and nothing else may") {
  sandbox box;
  const std::string start = "echo defined; echo 'undefined from here: a race'; ";
  box.add_recorded("a/one", start + acts("wrong"));
  box.add_recorded("b/two", acts("wrong"));
  box.set_program("a/one.broken", start + acts("right"));
  box.set_program("b/two.broken", start + acts("fault"));
  CHECK(box.texcheck({"run", "a"}).code == 1);

  box.gpus = "Another GPU";
  const process_result allowed = box.texcheck({"run", "a"});
  CHECK(allowed.code == 0);
  CHECK_THAT(allowed.output, contains("differs, allowed") && contains("1 passed, 0 failed"));
  CHECK(box.texcheck({"run", "b"}).code == 1);
  for (const std::string& script : {"echo other; " + start.substr(14) + acts("wrong"),
                                    acts("refused"), start + "sleep 100", start + "yes"}) {
    box.set_program("a/one.broken", script);
    CHECK(box.texcheck({"run", "a.broken", "--timeout", "1"}).code == 1);
  }
}

TEST_CASE("a variant that must not compile is judged by the compiler's messages") {
  sandbox box;
  const auto log = box.path("libexec/texcheck/a/one.broken.log");
  write_atomically(log, "1\ncase.cu(1): error: texture is not a template\n");
  box.add_recorded("a/one", "", "// texcheck: broken-does-not-compile\r\n");
  box.gpus = "";
  CHECK(box.texcheck({"run", "one.broken"}).code == 0);
  for (const char* other : {"1\ncase.cu(1): error: expected a \";\"\n", "0\n", "127\n"}) {
    write_atomically(log, other);
    CHECK(box.texcheck({"run", "one.broken"}).code == 1);
  }
}

TEST_CASE("JUnit output holds each status, with hostile text as text") {
  const sandbox box;
  box.add_recorded("a/one", acts("wrong"));
  box.add_recorded("a/two", acts("skip"));
  box.set_program("a/one.broken", R"(printf '<b>]]>&\001\377\n')");
  CHECK(box.texcheck({"run", "--junit", "new/report.xml"}).code == 1);
  pugi::xml_document report;
  REQUIRE(report.load_file(box.path("new/report.xml").c_str()));
  CHECK(report.select_node("//testsuite[@tests=4][@failures=1][@skipped=1]"));
  CHECK(report.select_node("//testcase[@name='a/two.broken']/skipped[@message='needs two GPUs']"));
  CHECK_THAT(report.select_node("//testcase[@name='a/one.broken']/failure").node().child_value(),
             contains("+<b>]]>&\\x01\\xff"));
}

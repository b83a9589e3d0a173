#include "runner/sanitizer.hpp"
#include "support/sandbox.hpp"

using namespace texcheck::runner;
using namespace texcheck::test;

namespace {

/// Runs its last argument, then reports what the file beside that program holds.
void install_sanitizer(const sandbox& box) {
  box.set_tool("compute-sanitizer", R"(echo "$@" >>arguments; "${!#}"; status=$?
sed 's/^/========= /' "${!#}.report" 2>/dev/null
echo '========= ERROR SUMMARY: some errors'; exit $status)");
}

void set_report(const sandbox& box, const std::string& variant_id, const std::string& report) {
  write_atomically(box.path("libexec/texcheck/" + variant_id + ".report"), report + '\n');
}

}  // namespace

TEST_CASE("a broken variant's verdict is recorded and checked, silence included") {
  const sandbox box;
  install_sanitizer(box);
  box.add("a/loud", acts("fault"));
  box.add("a/silent", acts("wrong"));
  set_report(box, "a/loud.broken", "Invalid __global__ read of size 4 bytes");
  CHECK_THAT(box.texcheck({"run", "--sanitize", "memcheck"}).output, contains("loud.memcheck.txt"));
  REQUIRE(box.texcheck({"record", "--sanitize", "memcheck"}).code == 0);
  CHECK_THAT(read_file(box.path("arguments")), contains("--leak-check full"));
  CHECK_THAT(box.texcheck({"run", "--sanitize", "memcheck"}).output,
             contains("memcheck: Invalid __global__ read") && contains("4 passed"));

  set_report(box, "a/loud.broken", "");
  set_report(box, "a/silent.broken", "Misaligned shared or local address");
  CHECK_THAT(box.texcheck({"run", "--sanitize", "memcheck"}).output,
             contains("+outcome: sees nothing") && contains("-outcome: sees nothing") &&
                 contains("2 passed, 2 failed"));
}

TEST_CASE("a fixed variant must be clean and right under a sanitizer") {
  const sandbox box;
  install_sanitizer(box);
  box.add("a/leaks", acts("wrong"));
  box.add("a/wrong", acts("wrong"), acts("wrong"));
  set_report(box, "a/leaks.fixed", "Leaked 32 bytes at 0x7ff41e800000");
  const process_result run = box.texcheck({"run", "--sanitize", "memcheck", "a.fixed"});
  CHECK_THAT(run.output, contains("not clean under memcheck: Leaked") && contains("2 failed"));
  CHECK_THAT(box.texcheck({"record", "--sanitize", "memcheck"}).output, contains("4 failed"));
}

TEST_CASE("a sanitizer that gives up is not silence") {
  const sandbox box;
  box.set_tool("compute-sanitizer", "echo '========= Error: Device not supported'; \"${!#}\"");
  box.add("a/one", acts("wrong"));
  const process_result run = box.texcheck({"run", "--sanitize", "initcheck"});
  CHECK_THAT(run.output, contains("Device not supported") && contains("2 failed"));
}

TEST_CASE("a missing sanitizer is a clear error") {
  const scratch_folder empty;
  CHECK_THROWS_WITH(sanitizer::find("memcheck", {empty.path()}),
                    contains("needs compute-sanitizer") && contains(empty.path()));
}

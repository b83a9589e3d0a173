#include "runner/text.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "runner/process.hpp"
#include "support/random_text.hpp"

using namespace texcheck::runner;
using texcheck::test::random_text;

TEST_CASE("printable text is ASCII and stays as it is") {
  std::mt19937 random(1);
  for (int i = 0; i < 500; ++i) {
    const lines once = printable({random_text(random, 40)});
    CHECK(std::ranges::all_of(once[0], [](char c) { return c == '\t' || (c >= ' ' && c <= '~'); }));
    CHECK(printable(once) == once);
  }
  CHECK(printable({"a\x1b[1m\xff"}) == lines{"a\\x1b[1m\\xff"});
}

TEST_CASE("edit distance is a metric that counts single edits") {
  CHECK(edit_distance("kitten", "sitting") == 3);
  std::mt19937 random(2);
  for (int i = 0; i < 500; ++i) {
    const std::string a = random_text(random, 8, "abc"), b = random_text(random, 8, "abc"),
                      c = random_text(random, 8, "abc");
    CHECK(edit_distance(a, b) == edit_distance(b, a));
    CHECK((edit_distance(a, b) == 0) == (a == b));
    CHECK(edit_distance(a, c) <= edit_distance(a, b) + edit_distance(b, c));
    CHECK(edit_distance(a, a + b) == b.size());
  }
}

TEST_CASE("a quoted word comes through a shell unchanged") {
  std::mt19937 random(3);
  std::string script = "printf '%s\\0'", want;
  for (int i = 0; i < 300; ++i) {
    const std::string word =
        i % 2 == 0 ? random_text(random, 12) : random_text(random, 4, "a'$ *~\\");
    script += ' ' + shell_quote(word);
    want += word + '\0';
  }
  CHECK(run_process({{"sh", "-c", script}}).output == want);
}

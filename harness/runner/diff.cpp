#include "runner/diff.hpp"

#include "runner/files.hpp"
#include "runner/process.hpp"

namespace texcheck::runner {

lines unified_diff(const std::string& want_name, const lines& want, const lines& got) {
  constexpr std::size_t most_lines = 100, most_columns = 500;
  const scratch_folder scratch;
  const auto want_file = scratch.path() / "want", got_file = scratch.path() / "got";
  write_atomically(want_file, join_lines(want));
  write_atomically(got_file, join_lines(got));
  const command diff{{"diff", "-u", "-L", want_name, "-L", "this run", want_file, got_file}};
  lines text = split_lines(run_process(diff).output);
  if (text.size() > most_lines) {
    text.resize(most_lines - 1);
    text.emplace_back("(the rest is left out)");
  }
  for (std::string& line : text) {
    if (line.size() > most_columns) line = line.substr(0, most_columns) + "...";
  }
  return text;
}

}  // namespace texcheck::runner

#pragma once

#include "runner/text.hpp"
#include "runner/toolkit.hpp"
#include "support/sandbox.hpp"

namespace texcheck::test {

/// The cubin. The test fails if ptxas does.
inline std::string assembled(const std::string& text, const runner::lines& flags) {
  const runner::scratch_folder folder;
  const std::string path = folder.path() / "code.ptx";
  runner::write_atomically(path, text);
  runner::command ptxas{
      {runner::find_toolkit_program("ptxas", "cuda-nvcc"), path, "-o", path + ".cubin"}};
  ptxas.arguments.append_range(flags);
  const runner::process_result run = runner::run_process(ptxas);
  INFO(run.output);
  REQUIRE(run.code == 0);
  return runner::read_file(path + ".cubin");
}

}  // namespace texcheck::test

#include "cli/check_command.hpp"

#include <fmt/format.h>

#include "checker/attached.hpp"
#include "checker/compile.hpp"
#include "checker/source_lines.hpp"
#include "cli/exit_status.hpp"
#include "report/record.hpp"
#include "runner/error.hpp"
#include "runner/files.hpp"

namespace texcheck::cli {
namespace {

using namespace runner;

void require_usable(const check_arguments& arguments) {
  if (arguments.source && !arguments.source->ends_with(".cu")) {
    throw error(fmt::format("{0} is no .cu file: to run a program, write `texcheck check -- {0}`", *arguments.source));
  }
  if (!arguments.source && arguments.rest.empty()) {
    throw error("name a .cu file, or a program after `--`");
  }
  if (arguments.backend.name == "gpu") {
    find_gpus(arguments.backend.device).require_one();
    throw error("`check` cannot watch a program on a GPU: use --backend sim");
  }
}

}  // namespace

int check_program(const check_arguments& arguments) {
  require_usable(arguments);
  const gpu_choice gpus = arguments.backend.name == "auto" ? find_gpus() : gpu_choice{};
  const simulator on = simulator_for(
      arguments.backend, gpus.usable.empty() ? "no GPU: " + gpus.why_none : "`check` has no GPU back end");
  const scratch_folder scratch;
  command program{arguments.rest, on.environment(on.devices())};
  const std::string name = arguments.source ? *arguments.source : arguments.rest[0];
  fmt::print(stderr, "texcheck: running {} on {}\n", name, on.text());
  if (arguments.source) {
    program.arguments = {scratch.path() / "program"};
    fmt::print(stderr, "{}", checker::compile(name, arguments.rest, layout::of_this_program(), program.arguments[0]));
  }
  create_directory(scratch.path() / "report");
  program.environment[report::folder_variable] = scratch.path() / "report";
  const process_result ended = checker::run_attached(program);

  report::record all = report::read(scratch.path() / "report");
  for (report::halt& one : all.halts) {
    checker::find_source_lines(std::array{&one.at});
    fmt::print(stderr, "texcheck: {}\n  --> {}:{} in {}\n", one.cause, one.at.file, one.at.line, one.at.function);
  }
  if (!all.halts.empty()) return exit_usage;
  return ended.how == ending::signalled ? 128 + ended.code : ended.code;
}

}  // namespace texcheck::cli

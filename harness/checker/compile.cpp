#include "checker/compile.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runner/error.hpp"
#include "runner/process.hpp"
#include "runner/toolkit.hpp"

namespace texcheck::checker {

std::string compile(const std::filesystem::path& source, std::span<const std::string> flags,
                    std::optional<int> gpu_capability, const runner::layout& places,
                    const std::filesystem::path& program) {
  if (!is_regular_file(source))
    throw runner::error(fmt::format("there is no file {}", source.string()));
  // nvcc passes the paths that it is given through a shell.
  if (source.string().find_first_of("\"$`\\") != std::string::npos) {
    throw runner::error(
        fmt::format(R"(nvcc cannot take a path with ", $, ` or \ in it: {})", source.string()));
  }
  std::vector<std::string> arguments{runner::find_toolkit_program("nvcc", "cuda-nvcc"), "-g",
                                     "-I" + places.headers.string()};
  const auto unless_given = [&](const std::string& ours,
                                std::initializer_list<std::string_view> theirs) {
    const bool given = std::ranges::any_of(flags, [&](const std::string& flag) {
      return std::ranges::contains(theirs, flag.substr(0, flag.find('=')));
    });
    if (!given) arguments.emplace_back(ours);
  };
  unless_given(fmt::format("-arch=sm_{}", gpu_capability.value_or(90)),
               {"-arch", "--gpu-architecture", "-gencode", "--generate-code"});
  unless_given("-lineinfo", {"-G", "--device-debug"});
  if (!gpu_capability) unless_given("-cudart=shared", {"-cudart", "--cudart"});
  arguments.insert(arguments.end(),
                   {source.string().starts_with('-') ? "." / source : source, "-o", program});
  arguments.append_range(flags);

  const runner::process_result built = runner::run_process(
      {arguments}, {.timeout = std::chrono::hours(1), .output_bytes = 64 << 20});
  if (built.how == runner::ending::exited && built.code == 0) return built.output;
  throw compile_error(source, built.output);
}

}  // namespace texcheck::checker

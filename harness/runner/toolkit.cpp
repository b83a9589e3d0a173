#include "runner/toolkit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "runner/error.hpp"
#include "runner/text.hpp"

namespace texcheck::runner {

std::vector<std::string> toolkit_folders() {
  const char* path = std::getenv("PATH");
  std::vector<std::string> folders = split(path != nullptr ? path : "", ':');
  // The toolkit's folder may have a mere link to nvcc, through which it does not find its headers.
  folders.push_back(std::filesystem::path(TEXCHECK_NVCC).parent_path());
  folders.emplace_back(TEXCHECK_TOOLKIT_BIN);
  return folders;
}

std::string find_toolkit_program(const std::string& name, const std::string& package,
                                 const std::vector<std::string>& folders) {
  for (const std::string& folder : folders) {
    const auto program = std::filesystem::absolute(std::filesystem::path(folder) / name);
    if (access(program.c_str(), X_OK) == 0) return program;
  }
  throw error(
      fmt::format("this needs {} on PATH. It comes with the CUDA toolkit, and with "
                  "conda-forge's {}.\nLooked in: {}",
                  name, package, fmt::join(folders, ":")));
}

}  // namespace texcheck::runner

#include "support/sandbox.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "runner/text.hpp"

namespace texcheck::test {
namespace fs = std::filesystem;
using namespace runner;
namespace {

void write_script(const fs::path& path, const std::string& script) {
  write_atomically(path, "#!/bin/bash\n" + script + '\n');
  fs::permissions(path, fs::perms::owner_all);
}

}  // namespace

std::string acts(const std::string& plan) {
  return fmt::format("exec {} {}", shell_quote(MOCK_CASE), plan);
}

bool has_ended(int pid) {
  for (int attempt = 0; attempt < 200; ++attempt) {
    std::string status;
    std::getline(std::ifstream(fmt::format("/proc/{}/stat", pid)), status);
    if (status.empty() || status.contains(") Z ")) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

sandbox::sandbox() {
  fs::create_directories(path("bin"));
  fs::copy_file(TEXCHECK_PROGRAM, path("bin/texcheck"));
  fs::create_symlink(fs::path(TEXCHECK_PROGRAM).parent_path() / "../lib", path("lib"));
  // LD_PRELOAD cannot hold a path with a space.
  fs::create_symlink(MOCK_CUDA, scratch_.path() / "mock.so");
}

void sandbox::add(const std::string& id, const std::string& broken, const std::string& fixed,
                  const std::string& source) const {
  write_atomically(path("share/texcheck/cases") / id / "case.cu", source);
  write_atomically(path("share/texcheck/cases") / id / "README.md", "# The `rule` of " + id);
  set_program(id + ".broken", broken);
  set_program(id + ".fixed", fixed);
}

void sandbox::add_recorded(const std::string& id, const std::string& broken,
                           const std::string& source) const {
  add(id, broken, acts("right"), source);
  const process_result recorded = texcheck({"record", id});
  INFO(recorded.output);
  REQUIRE(recorded.code == 0);
}

void sandbox::set_program(const std::string& variant_id, const std::string& script) const {
  write_script(path("libexec/texcheck") / variant_id, script);
}

void sandbox::set_tool(const std::string& name, const std::string& script) const {
  write_script(path("bin") / name, script);
}

fs::path sandbox::path(const std::string& relative) const { return root_ / relative; }

fs::path sandbox::golden(const std::string& name) const {
  return path("share/texcheck/expected/" + name + ".txt");
}

process_result sandbox::texcheck(const std::vector<std::string>& arguments) const {
  std::string script = "exec texcheck";
  for (const std::string& argument : arguments) script += ' ' + shell_quote(argument);
  return shell(script);
}

process_result sandbox::shell(const std::string& script, seconds timeout) const {
  return run_process({{"bash", "-c", fmt::format("cd {}; {}", shell_quote(root_.string()), script)},
                      {{"LD_PRELOAD", scratch_.path() / "mock.so"},
                       {"MOCK_GPUS", gpus},
                       {"PATH", fmt::format("{}:{}", path("bin").string(), std::getenv("PATH"))},
                       {"TERM", "xterm"},
                       {"NO_COLOR", std::nullopt},
                       {"CUDA_VISIBLE_DEVICES", std::nullopt}}},
                     {.timeout = timeout});
}

process_result sandbox::simulate(const std::string& script, seconds timeout) const {
  return shell(R"(unset LD_PRELOAD; check() { texcheck check --backend sim "$@"; }; )" + script,
               timeout);
}

}  // namespace texcheck::test

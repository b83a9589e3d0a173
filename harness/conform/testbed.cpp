#include "conform/testbed.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "conform/model.hpp"
#include "runner/error.hpp"
#include "runner/process.hpp"

namespace texcheck::conform {
namespace {

std::map<std::uint64_t, cudaError_t> provoke_in_children(const runner::gpu& device,
                                                         std::uint64_t seed,
                                                         const numbered_trials& trials) {
  std::vector<runner::command> commands;
  std::vector<std::uint64_t> seeds;
  for (const auto& [index, what] : trials) {
    if (what.group != family::surface_fault) continue;
    commands.push_back({{std::filesystem::canonical("/proc/self/exe"), "conform", "--device", "0",
                         "--seed", std::to_string(seed), "--provoke", std::to_string(index)},
                        runner::child_environment(device.name)});
    seeds.push_back(what.seed);
  }
  std::map<std::uint64_t, cudaError_t> faults;
  runner::run_processes(
      commands, {.jobs = device.processes},
      [&](std::size_t i, const runner::process_result& child) {
        if (child.how != runner::ending::exited || child.code != 0) {
          throw runner::error("a process that tries a surface fault failed: " + child.output);
        }
        faults[seeds[i]] = static_cast<cudaError_t>(std::stoi(child.output));
      });
  return faults;
}

}  // namespace

testbed::testbed(const runner::gpu& device, std::uint64_t seed, const numbered_trials& trials)
    : faults_(provoke_in_children(device, seed, trials)), gpu_(device.index) {}

comparison testbed::compare(const trial& what, window wanted) {
  if (what.group == family::surface_fault) {
    const texel hardware{{static_cast<std::uint32_t>(faults_.at(what.seed))}};
    const texel model = results_on_host(what, 1)[0];
    return {.mismatches = hardware != model ? 1U : 0U, .hardware = {hardware}, .model = {model}};
  }
  try {
    return gpu_.compare(what, wanted);
  } catch (const runner::error& why) {
    throw runner::error(fmt::format("{}, for {}", why.what(), describe(what)));
  }
}

}  // namespace texcheck::conform

#include "runner/simulator.hpp"

#include <fmt/format.h>

#include "report/record.hpp"
#include "runner/error.hpp"
#include "sim/settings.hpp"

namespace texcheck::runner {
namespace {

constexpr const char* library = "libtexcheck_sim.so";

}  // namespace

simulator::simulator(const layout& places, int devices, std::string why)
    : folder_(places.simulator), devices_(devices), why_(std::move(why)) {
  if (!exists(folder_ / library)) {
    throw error(
        fmt::format("the simulator is missing: there is no {}", (folder_ / library).string()));
  }
  if (folder_.string().find_first_of(":;") != std::string::npos) {
    throw error(
        fmt::format("the loader cannot take the simulator from {}, which has a colon or a "
                    "semicolon in it: move texcheck",
                    folder_.string()));
  }
}

std::string simulator::text() const {
  return fmt::format("the simulator, with {} device{} ({})", devices_, devices_ == 1 ? "" : "s",
                     why_);
}

environment_changes simulator::environment(int devices) const {
  // Preloading beats a program's own search path. LD_PRELOAD, unlike LD_LIBRARY_PATH, cannot hold a
  // space, and must then leave the folder to that.
  const bool has_space = folder_.string().find(' ') != std::string::npos;
  return {{"LD_LIBRARY_PATH", prepended("LD_LIBRARY_PATH", folder_)},
          {"LD_PRELOAD", prepended("LD_PRELOAD", has_space ? library : folder_ / library)},
          {"ASAN_OPTIONS", prepended("ASAN_OPTIONS", "verify_asan_link_order=0")},
          {report::folder_variable, std::nullopt},
          {sim::devices_variable, std::to_string(devices)}};
}

platform simulator::as_platform() { return {"none, simulator-recorded", "none", TEXCHECK_TOOLKIT}; }

}  // namespace texcheck::runner

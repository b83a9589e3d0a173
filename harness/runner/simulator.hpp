#pragma once

#include <filesystem>
#include <string>

#include "runner/gpus.hpp"
#include "runner/suite.hpp"

namespace texcheck::runner {

/// The stand-in CUDA runtime, and how to put a process on it.
class simulator {
 public:
  /// `why` it is used goes into reports. Throws an error if it cannot be loaded from there.
  simulator(const layout& places, int devices, std::string why);

  [[nodiscard]] int devices() const { return devices_; }
  [[nodiscard]] std::string text() const;
  [[nodiscard]] environment_changes environment(int devices) const;

  /// What a golden that it recorded says.
  static platform as_platform();

 private:
  std::filesystem::path folder_;
  int devices_;
  std::string why_;
};

}  // namespace texcheck::runner

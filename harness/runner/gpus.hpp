#pragma once

#include <optional>
#include <string>
#include <vector>

namespace texcheck::runner {

/// What a result was obtained on.
struct platform {
  std::string gpu, driver, toolkit;

  /// "GPU, driver D, toolkit T"
  [[nodiscard]] std::string text() const;
  /// The same but for the driver's minor releases.
  [[nodiscard]] bool is_like(const platform& other) const;
};

struct gpu {
  int index = 0;     ///< CUDA's number for it in this process
  std::string name;  ///< what selects it in a child's CUDA_VISIBLE_DEVICES
  platform on;
  int processes = 1;  ///< how many cases it can hold at a time
};

struct gpu_choice {
  std::vector<gpu> usable;  ///< the chosen one first
  std::string why_none;
};

/// The GPUs that can run the cases. It is an error if there are some and `wanted` is not among
/// them.
gpu_choice find_gpus(std::optional<int> wanted = {});

/// The GPU that CTest's resource groups gave this test, if any.
std::optional<int> gpu_from_ctest();

}  // namespace texcheck::runner

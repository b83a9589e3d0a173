#pragma once

#include <map>
#include <set>

#include "probe/recorder.hpp"
#include "probe/stage.hpp"
#include "rules/order.hpp"

namespace texcheck::probe {

/// A kernel as the program launches it.
struct kernel {
  std::string name;                 ///< as the user wrote it
  std::shared_ptr<const image> in;  ///< null where the probe cannot tell, as for a graph
  std::string symbol{};
  std::string why_not{};                 ///< if no launch of it can be checked
  const rehearsal_plan* plan = nullptr;  ///< if its module is not replaced
  bool is_idle = false;
  std::optional<std::size_t> sites{};
};

/// What the probe knows of one CUDA context.
struct context {
  struct launch {
    rules::ticket when;
    std::shared_ptr<const kernel> of;
  };

  CUcontext handle;
  CUdevice device;
  int number;  ///< what the rules call its device: that, unless the device has several contexts
  cudaDeviceProp limits{};
  bool reaches_peers = false, has_faulted = false;

  targets reachable{};
  std::map<u64, u64> storage_by_handle{};
  std::set<std::pair<u64, u64>> handles_by_storage{};
  std::set<u64> opaque_handles{};  ///< of objects that the rules have no words for

  std::shared_ptr<recorder> recording{};  ///< from its first launch on
  u64 images_connected = 0;               ///< those with a lower serial
  std::map<const image*, stage> stages{};
  std::deque<launch> running{};
  bool ran_unchecked_kernel = false;
};

}  // namespace texcheck::probe

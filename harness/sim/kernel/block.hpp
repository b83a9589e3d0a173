#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/kernel/pending_writes.hpp"
#include "sim/kernel/watch.hpp"

namespace texcheck::sim {

/// Where and why a kernel ended early.
struct stop {
  cudaError_t fault = cudaSuccess;
  std::string unsupported{};  ///< if there is no fault: what could not be simulated
  std::vector<u32> ops{};     ///< the op, and then the calls that led to it
};

/// All that a block leaves behind, unless it wrote straight to memory.
struct block_result {
  pending_writes writes;
  std::string printed, failed_assertions;
  std::optional<stop> stopped;
  u64 ops_run = 0;
};

/// The warps and the shared memory on which one host thread runs block after block.
class block {
 public:
  struct barrier {
    u32 arrived = 0, expected = 0;  ///< in threads; 0 expects all that are alive
    u32 votes = 0;
  };

  void prepare(const launch& of);
  void run(u64 index, block_result& result, bool hold_writes);

  // The rest is for handlers.

  [[nodiscard]] const launch& of() const { return *launch_; }
  [[nodiscard]] uint3 position() const { return position_; }
  [[nodiscard]] u64 index() const { return index_; }
  [[nodiscard]] block_result& result() const { return *result_; }
  /// Null if stores go straight to memory.
  [[nodiscard]] pending_writes* held_writes() const { return holds_ ? &result_->writes : nullptr; }
  /// Null unless the program is being checked.
  [[nodiscard]] watch* watcher() { return launch_->is_watched ? &watch_ : nullptr; }
  [[nodiscard]] barrier& barrier_at(u8 number) { return barriers_[number]; }

  [[nodiscard]] region shared() { return {shared_window, shared_.size(), shared_.data()}; }
  [[nodiscard]] region parameters() {
    return {parameter_window, parameters_.size(), parameters_.data()};
  }
  /// `op` is a hint: one op mostly stays in one region.
  [[nodiscard]] const region& global(u64 address, u32 op) {
    region& recent = recent_[op % recent_.size()];
    if (!recent.holds(address, 1)) recent = launch_->device->region_at(address);
    return recent;
  }

  static constexpr u8 barrier_count = 16;

 private:
  [[nodiscard]] warp& in_turn(u32 turn);
  void run_warps();
  bool pass_barriers();
  void note_stop(stop why);

  const launch* launch_ = nullptr;
  block_result* result_ = nullptr;
  warp* running_ = nullptr;
  std::vector<warp> warps_;
  watch watch_;
  u32 warp_count_ = 0;
  u64 index_ = 0;
  uint3 position_{};
  bool holds_ = false;
  std::vector<std::byte> shared_, parameters_;
  std::array<region, 64> recent_{};
  std::array<barrier, barrier_count> barriers_{};
};

}  // namespace texcheck::sim

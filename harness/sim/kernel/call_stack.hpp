#pragma once

#include <span>
#include <vector>

#include "sim/kernel/launch.hpp"

namespace texcheck::sim {

/// The local memory of a warp's threads, and the calls that they are in. Each function has its own
/// registers, so that only recursion needs to save any.
class call_stack {
 public:
  struct call {
    u32 from;  ///< the calling op
    u32 routine;
    std::size_t frame;
    bool recursive;
  };

  void start(const kernel& code, std::span<reg> registers);

  /// Passes the arguments of the op `from`, whose call site is its immediate. Throws `failure` if
  /// they do not fit the routine, or if the stack overflows.
  void push(int lane, u32 from, u32 routine);
  /// Passes the results, and returns the op to go on with.
  u32 pop(int lane);

  /// Outermost first.
  [[nodiscard]] std::span<const call> calls(int lane) const { return calls_[lane]; }
  [[nodiscard]] std::size_t frame(int lane) const {
    return calls_[lane].empty() ? 0 : calls_[lane].back().frame;
  }

  /// Lane 0's local memory. Each further lane's is `stride()` on.
  [[nodiscard]] region memory() { return {local_window, used_, bytes_.data()}; }
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] std::byte* at(int lane, std::size_t offset) {
    return bytes_.data() + lane * stride_ + offset;
  }

 private:
  void grow(std::size_t bytes);
  void pass(int lane, std::size_t from_frame, std::span<const field> from, std::size_t to_frame,
            std::span<const field> to);

  const kernel* code_ = nullptr;
  std::span<reg> registers_;
  std::vector<std::byte> bytes_;
  std::size_t used_ = 0, stride_ = 0;
  per_lane<std::vector<call>> calls_;
  per_lane<std::vector<u64>> saved_;
  bool called_ = false;
};

}  // namespace texcheck::sim

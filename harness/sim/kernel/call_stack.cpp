#include "sim/kernel/call_stack.hpp"

#include <algorithm>
#include <cstring>

#include "sim/kernel/error.hpp"

namespace texcheck::sim {
namespace {

constexpr std::size_t most_local_bytes = 512 << 10, deepest_call = 1024;

bool alike(std::span<const field> a, std::span<const field> b) {
  return std::ranges::equal(a, b, {}, &field::bytes, &field::bytes);
}

}  // namespace

void call_stack::start(const kernel& code, std::span<reg> registers) {
  code_ = &code;
  registers_ = registers;
  for (int lane = 0; called_ && lane < warp_size; ++lane) {
    calls_[lane].clear();
    saved_[lane].clear();
  }
  called_ = false;
  used_ = 0;
  grow(code.routines[0].frame_bytes);
  for (int lane = 0; lane < warp_size; ++lane) registers[frame_slot].set(lane, local_window);
}

void call_stack::push(int lane, u32 from, u32 routine) {
  std::vector<call>& calls = calls_[lane];
  const sim::routine& callee = code_->routines[routine];
  const call_site& site = code_->calls[code_->ops[from].immediate];
  require(alike(site.arguments, callee.parameters) && alike(site.results, callee.results),
          cudaErrorInvalidPc);
  require(calls.size() < deepest_call, cudaErrorIllegalAddress);
  called_ = true;

  const std::size_t outer = frame(lane);
  const std::size_t inner = outer + code_->routines[code_->origins[from].routine].frame_bytes;
  grow(inner + callee.frame_bytes);
  pass(lane, outer, site.arguments, inner, callee.parameters);
  const bool recursive = std::ranges::contains(calls, routine, &call::routine);
  for (slot i = callee.first_register; recursive && i < callee.end_register; ++i) {
    saved_[lane].push_back(registers_[i].get<u64>(lane));
  }
  calls.push_back({from, routine, inner, recursive});
  registers_[frame_slot].set(lane, local_window + inner);
}

u32 call_stack::pop(int lane) {
  const call ended = calls_[lane].back();
  calls_[lane].pop_back();
  const routine& callee = code_->routines[ended.routine];
  pass(lane, ended.frame, callee.results, frame(lane),
       code_->calls[code_->ops[ended.from].immediate].results);
  for (slot i = callee.end_register; ended.recursive && i > callee.first_register; --i) {
    registers_[i - 1].set(lane, saved_[lane].back());
    saved_[lane].pop_back();
  }
  registers_[frame_slot].set(lane, local_window + frame(lane));
  return ended.from + 1;
}

void call_stack::grow(std::size_t bytes) {
  if (bytes <= used_) return;
  require(bytes <= most_local_bytes, cudaErrorIllegalAddress);
  if (bytes > stride_) {
    // An odd number of cache lines keeps the lanes from competing for the same ones.
    const std::size_t wider = round_up(bytes + bytes / 2, 128) + 64;
    std::vector<std::byte> moved(wider * warp_size);
    for (int lane = 0; lane < warp_size; ++lane) {
      std::copy_n(at(lane, 0), used_, &moved[lane * wider]);
    }
    bytes_ = std::move(moved);
    stride_ = wider;
  }
  for (int lane = 0; lane < warp_size; ++lane) std::fill(at(lane, used_), at(lane, bytes), poison);
  used_ = bytes;
}

void call_stack::pass(int lane, std::size_t from_frame, std::span<const field> from,
                      std::size_t to_frame, std::span<const field> to) {
  for (std::size_t i = 0; i < from.size(); ++i) {
    std::memcpy(at(lane, to_frame + to[i].offset), at(lane, from_frame + from[i].offset),
                from[i].bytes);
  }
}

}  // namespace texcheck::sim

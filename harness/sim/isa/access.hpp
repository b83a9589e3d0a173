// From a kernel's addresses to the bytes behind them. Every access to memory comes through here, so
// a wild one faults and reaches nothing.
#pragma once

#include "sim/isa/assembler.hpp"
#include "sim/kernel/block.hpp"

namespace texcheck::sim {

/// What an instruction's addresses refer to. It is kept in op::variant.
enum class access_space : u8 { generic, global, shared };

/// Takes the state space and the hints that change nothing here.
access_space take_space(statement& s);

/// Emits an op whose address is `in[0] + immediate`, and whose other inputs are `values`.
op& emit_access(assembler& a, handler run, access_space space, const ptx::term& address,
                std::span<const slot> values);

/// Copies from a generic address, as one lane sees it. Throws `failure` as the GPU would fault.
void read_bytes(warp& w, int lane, u64 address, void* to, std::size_t bytes);

/// reach() for lanes that fall in several regions, or fault.
void reach_each(warp& w, const op& o, std::size_t bytes, bool writes, per_lane<std::byte*>& places);

inline u64 address_of(const op& o, const reg& base, int lane) {
  if (static_cast<access_space>(o.variant) != access_space::shared) {
    return base.get<u64>(lane) + o.immediate;
  }
  return shared_window + static_cast<u32>(base.low[lane] + o.immediate);
}

/// A region as all lanes see it.
struct lane_region {
  region first;
  std::size_t stride = 0;  ///< from one lane's bytes to the next one's, in local memory
  bool global = false;
};

inline lane_region region_of(warp& w, access_space space, u64 address, bool writes) {
  const u64 window = address - address % window_bytes;
  if (space != access_space::global) {
    if (window == shared_window) return {w.owner().shared()};
    if (window == local_window) return {w.stack().memory(), w.stack().stride()};
    if (window == parameter_window && !writes) return {w.owner().parameters()};
  }
  return {w.owner().global(address, w.current_op()), 0, true};
}

/// Where each active lane's access lies. The other lanes get a place that is safe to read. Throws
/// `failure` as the GPU would fault.
inline void reach(warp& w, const op& o, std::size_t bytes, bool writes,
                      per_lane<std::byte*>& places) {
  const auto space = static_cast<access_space>(o.variant);
  const reg& base = w.in(o.in[0]);
  const int first = w.first_active();
  const u64 leader = address_of(o, base, first);
  const lane_region in = region_of(w, space, leader, writes);
  const u64 last_offset = in.first.size - bytes;

  u64 astray = in.first.size < bytes ? ~u64{0} : 0, low_bits = 0;
  per_lane<u64> offsets;
  for (int lane = 0; lane < warp_size; ++lane) {
    const u64 address = w.enabled()[lane] != 0 ? address_of(o, base, lane) : leader;
    offsets[lane] = address - in.first.begin;
    astray |= offsets[lane] | (last_offset - offsets[lane]);
    low_bits |= address;
  }
  if (astray >> 63 != 0 || (low_bits & (bytes - 1)) != 0) {
    reach_each(w, o, bytes, writes, places);
    return;
  }
  for (int lane = 0; lane < warp_size; ++lane) {
    places[lane] = in.first.host + offsets[lane] + lane * in.stride;
  }
  pending_writes* held = in.global ? w.owner().held_writes() : nullptr;
  if (held != nullptr && writes) held->divert_writes(places, w.active(), bytes);
  if (held != nullptr && !writes && held->may_touch(in.first.host, in.first.host + in.first.size)) {
    held->divert_reads(places, w.active());
  }
}

}  // namespace texcheck::sim

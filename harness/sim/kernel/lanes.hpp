// A warp's values, laid out so that a loop over its lanes becomes vector code.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

namespace texcheck::sim {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

inline constexpr int warp_size = 32;

template <class T>
using per_lane = std::array<T, warp_size>;

using lane_mask = u32;

/// `1 << lane`, in a form that vector code can use.
inline constexpr per_lane<u32> lane_bits = [] {
  per_lane<u32> bits{};
  for (int lane = 0; lane < warp_size; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

/// `for (int lane : lanes_in(mask))`
class lanes_in {
 public:
  explicit lanes_in(lane_mask mask) : left_(mask) {}
  [[nodiscard]] lanes_in begin() const { return *this; }
  [[nodiscard]] static lanes_in end() { return lanes_in(0); }
  int operator*() const { return std::countr_zero(left_); }
  void operator++() { left_ &= left_ - 1; }
  bool operator==(const lanes_in&) const = default;

 private:
  lane_mask left_;
};

template <class T>
u64 bits_of(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<std::conditional_t<sizeof(T) == 4, u32, u64>>(value);
  } else {
    return static_cast<u64>(value);
  }
}

template <class T, class Bits>
T from_bits(Bits bits) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(static_cast<std::conditional_t<sizeof(T) == 4, u32, u64>>(bits));
  } else {
    return static_cast<T>(bits);
  }
}

/// One register of any type. Values of up to 32 bits leave `high` alone.
struct alignas(64) reg {
  per_lane<u32> low, high;

  template <class T>
  [[nodiscard]] T get(int lane) const {
    if constexpr (sizeof(T) == 8) return from_bits<T>(u64{high[lane]} << 32 | low[lane]);
    return from_bits<T>(low[lane]);
  }

  template <class T>
  void set(int lane, T value) {
    low[lane] = static_cast<u32>(bits_of(value));
    if constexpr (sizeof(T) == 8) high[lane] = static_cast<u32>(bits_of(value) >> 32);
  }
};

}  // namespace texcheck::sim

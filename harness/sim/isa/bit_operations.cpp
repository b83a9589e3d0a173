#include <algorithm>

#include "sim/isa/table.hpp"

namespace texcheck::sim {
namespace {

template <class T>
constexpr u32 width = 8 * sizeof(T);

template <class T>
using as_count = always<u32>::type<T>;

u64 ones(u32 count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }

template <class T>
T shifted_right(T value, u32 by) {
  if constexpr (std::is_signed_v<T>) return static_cast<T>(value >> std::min(by, width<T> - 1));
  return by >= width<T> ? 0 : static_cast<T>(value >> by);
}

/// The highest bit that is not a sign bit, or all ones.
template <class T>
u32 highest_bit(T value) {
  if constexpr (std::is_signed_v<T>) value = value < 0 ? ~value : value;
  return static_cast<u32>(std::bit_width(static_cast<std::make_unsigned_t<T>>(value))) - 1;
}

template <class T>
u64 extracted(T value, u32 start, u32 length) {
  const auto field = static_cast<u64>(shifted_right(value, start)) & ones(length);
  const bool negative =
      std::is_signed_v<T> && length != 0 && (field >> (std::min(length, width<T>) - 1) & 1) != 0;
  return negative ? field | ~ones(length) : field;
}

u64 joined(u32 low, u32 high) { return u64{high} << 32 | low; }

u32 permuted(u64 bytes, u32 selectors) {
  u32 result = 0;
  for (int i = 0; i < 4; ++i, selectors >>= 4) {
    auto byte = static_cast<u32>(bytes >> 8 * (selectors & 7)) & 0xff;
    if ((selectors & 8) != 0) byte = (byte >> 7) * 0xff;
    result |= byte << 8 * i;
  }
  return result;
}

u32 looked_up(u32 a, u32 b, u32 c, u32 truth_table) {
  u32 result = 0;
  for (int row = 0; row < 8; ++row) {
    const u32 where =
        ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    result |= where & (0 - (truth_table >> row & 1));
  }
  return result;
}

/// The position of the n-th set bit, counting up from `base` or, for a negative n, down.
u32 nth_set_bit(u32 mask, u32 base, s32 n) {
  if (n == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~0U;
  const int step = n < 0 ? -1 : 1;
  for (u32 at = base; at < 32; at += step) {
    if ((mask >> at & 1) != 0) n -= step;
    if (n == 0) return at;
  }
  return ~0U;
}

void add_logic(instruction_table& table) {
  table.define("and", unsigned_types, []<class T>(T a, T b) { return a & b; });
  table.define("or", unsigned_types, []<class T>(T a, T b) { return a | b; });
  table.define("xor", unsigned_types, []<class T>(T a, T b) { return a ^ b; });
  table.define("not", unsigned_types, []<class T>(T a) { return ~a; });
  table.define("cnot", unsigned_types, []<class T>(T a) { return a == 0; });
  table.define("lop3", types<u32>{},
               []<class T>(T a, T b, T c, T rows) { return looked_up(a, b, c, rows); });
  // A predicate is 0 or 1.
  table.define("not", types<bool>{}, []<class T>(u32 a) { return a ^ 1; });
  for (const std::string name : {"and", "or", "xor"}) table.alias(name + ".pred", name + ".u32");
}

void add_shifts(instruction_table& table) {
  constexpr types<u32> word;
  table.define("shl", unsigned_types,
               []<class T>(T a, u32 by) { return by >= width<T> ? 0 : a << by; });
  table.define("shr", integer_types, []<class T>(T a, u32 by) { return shifted_right(a, by); });
  table.define("shf.l.wrap", word,
               []<class T>(T a, T b, T by) { return joined(a, b) << (by & 31) >> 32; });
  table.define("shf.l.clamp", word,
               []<class T>(T a, T b, T by) { return joined(a, b) << std::min(by, 32U) >> 32; });
  table.define("shf.r.wrap", word,
               []<class T>(T a, T b, T by) { return joined(a, b) >> (by & 31); });
  table.define("shf.r.clamp", word,
               []<class T>(T a, T b, T by) { return joined(a, b) >> std::min(by, 32U); });
}

void add_fields(instruction_table& table) {
  constexpr types<u32, u64> words;
  constexpr types<u32, u64, s32, s64> either_sign;
  table.define<as_count>("popc", words, []<class T>(T a) { return std::popcount(a); });
  table.define<as_count>("clz", words, []<class T>(T a) { return std::countl_zero(a); });
  table.define<as_count>("bfind", either_sign, []<class T>(T a) { return highest_bit(a); });
  table.define<as_count>("bfind.shiftamt", either_sign, []<class T>(T a) {
    return highest_bit(a) == ~0U ? ~0U : width<T> - 1 - highest_bit(a);
  });
  table.define("brev", words, []<class T>(T a) {
    T reversed = 0;
    for (u32 bit = 0; bit < width<T>; ++bit) reversed = reversed << 1 | (a >> bit & 1);
    return reversed;
  });
  table.define("bfe", either_sign, []<class T>(T a, u32 start, u32 length) {
    return extracted(a, start & 0xff, length & 0xff);
  });
  table.define("bfi", words, []<class T>(T field, T into, u32 start, u32 length) {
    start &= 0xff;
    if (start >= width<T>) return u64{into};
    const u64 mask = ones(length & 0xff) << start;
    return (into & ~mask) | (u64{field} << start & mask);
  });
  table.define("bmsk.clamp", types<u32>{},
               []<class T>(T start, T length) { return ones(length) << std::min(start, 32U); });
  table.define("prmt", types<u32>{},
               []<class T>(T a, T b, T c) { return permuted(joined(a, b), c); });
  table.define("fns", types<u32>{},
               []<class T>(T mask, u32 base, s32 n) { return nth_set_bit(mask, base, n); });
}

}  // namespace

void add_bit_operations(instruction_table& table) {
  add_logic(table);
  add_shifts(table);
  add_fields(table);
}

}  // namespace texcheck::sim

#include <algorithm>
#include <limits>

#include "sim/isa/table.hpp"

namespace texcheck::sim {
namespace {

__extension__ using u128 = unsigned __int128;
__extension__ using s128 = __int128;

template <class T, class Of16, class Of32, class Of64>
using by_size =
    std::conditional_t<sizeof(T) == 2, Of16, std::conditional_t<sizeof(T) == 4, Of32, Of64>>;
template <class T>
using doubled =
    std::conditional_t<std::is_signed_v<T>, by_size<T, s32, s64, s128>, by_size<T, u32, u64, u128>>;

/// Unsigned and no narrower than int, so that arithmetic wraps.
template <class T>
auto wrapping(T value) {
  return static_cast<by_size<T, u32, u32, u64>>(value);
}

template <class T>
doubled<T> product(T a, T b) {
  return static_cast<doubled<T>>(a) * static_cast<doubled<T>>(b);
}

template <class T>
T high_product(T a, T b) {
  return static_cast<T>(product(a, b) >> 8 * sizeof(T));
}

template <class T>
doubled<T> product_of_24_bits(T a, T b) {
  return product(static_cast<T>(wrapping(a) << 8) >> 8, static_cast<T>(wrapping(b) << 8) >> 8);
}

s64 saturated(s64 value) {
  return std::clamp<s64>(value, std::numeric_limits<s32>::min(), std::numeric_limits<s32>::max());
}

template <class T>
bool is_minus_one(T value) {
  return std::is_signed_v<T> && value == static_cast<T>(-1);
}

void add_sums(instruction_table& table) {
  table.define_for_either_sign("add", unsigned_types, []<class T>(T a, T b) { return a + b; });
  table.define_for_either_sign("sub", unsigned_types, []<class T>(T a, T b) { return a - b; });
  table.define("add.sat", types<s32>{}, []<class T>(T a, T b) { return saturated(s64{a} + b); });
  table.define("sub.sat", types<s32>{}, []<class T>(T a, T b) { return saturated(s64{a} - b); });
  table.define("neg", signed_types, []<class T>(T a) { return 0 - wrapping(a); });
  table.define("abs", signed_types,
               []<class T>(T a) { return a < 0 ? 0 - wrapping(a) : wrapping(a); });
  table.define("min", integer_types, []<class T>(T a, T b) { return std::min(a, b); });
  table.define("max", integer_types, []<class T>(T a, T b) { return std::max(a, b); });
  table.define("min.relu", types<s32>{},
               []<class T>(T a, T b) { return std::max(std::min(a, b), 0); });
  table.define("max.relu", types<s32>{}, []<class T>(T a, T b) { return std::max({a, b, 0}); });
  table.alias("min.s32.relu", "min.relu.s32");
  table.alias("max.s32.relu", "max.relu.s32");
  table.define("sad", integer_types, []<class T>(T a, T b, T c) {
    return wrapping(std::max(a, b)) - wrapping(std::min(a, b)) + wrapping(c);
  });

  constexpr types<u32, u64> words;
  table.define_for_either_sign("_addc", words, []<class T>(T a, T b, u32 c) { return a + b + c; });
  table.define_for_either_sign("_subc", words, []<class T>(T a, T b, u32 c) { return a - b - c; });
  table.define_for_either_sign("_carry", words,
                               []<class T>(T a, T b, u32 c) { return c != 0 ? a >= ~b : a > ~b; });
  table.define_for_either_sign("_borrow", words,
                               []<class T>(T a, T b, u32 c) { return c != 0 ? a <= b : a < b; });
}

void add_products(instruction_table& table) {
  constexpr types<u16, u32, s16, s32> narrow;
  constexpr types<u32, s32> words;
  table.define_for_either_sign("mul.lo", unsigned_types,
                               []<class T>(T a, T b) { return wrapping(a) * b; });
  table.define_for_either_sign("mad.lo", unsigned_types,
                               []<class T>(T a, T b, T c) { return wrapping(a) * b + c; });
  table.define("mul.hi", integer_types, []<class T>(T a, T b) { return high_product(a, b); });
  table.define("mad.hi", integer_types,
               []<class T>(T a, T b, T c) { return wrapping(high_product(a, b)) + wrapping(c); });
  table.define<doubled>("mul.wide", narrow, []<class T>(T a, T b) { return product(a, b); });
  table.define<doubled>("mad.wide", narrow, []<class T>(T a, T b, doubled<T> c) {
    return wrapping(product(a, b)) + wrapping(c);
  });
  table.define("mul24.lo", words, []<class T>(T a, T b) { return product_of_24_bits(a, b); });
  table.define("mul24.hi", words, []<class T>(T a, T b) { return product_of_24_bits(a, b) >> 16; });
  table.define("mad24.lo", words,
               []<class T>(T a, T b, T c) { return product_of_24_bits(a, b) + c; });
}

/// Dividing by zero gives all ones, and is no fault.
void add_quotients(instruction_table& table) {
  table.define("div", integer_types, []<class T>(T a, T b) {
    if (b == 0) return static_cast<T>(-1);
    return static_cast<T>(is_minus_one(b) ? 0 - wrapping(a) : wrapping(a / b));
  });
  table.define("rem", integer_types, []<class T>(T a, T b) {
    if (b == 0) return static_cast<T>(-1);
    return static_cast<T>(is_minus_one(b) ? 0 : a % b);
  });
}

}  // namespace

void add_integer_arithmetic(instruction_table& table) {
  add_sums(table);
  add_products(table);
  add_quotients(table);
}

}  // namespace texcheck::sim

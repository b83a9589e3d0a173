// Bytes and half words side by side in a register: dp4a, dp2a and the SIMD video instructions.
#include <algorithm>
#include <cstdlib>

#include "sim/isa/assembler.hpp"
#include "sim/isa/table.hpp"

namespace texcheck::sim {
namespace {

// Bits of op::variant.
constexpr u8 signed_left = 1, signed_right = 2, signed_result = 4, saturates = 8, accumulates = 16;

s32 element(u32 word, int index, int bits, bool is_signed) {
  const u32 at_top = word << (32 - bits - index * bits);
  return is_signed ? static_cast<s32>(at_top) >> (32 - bits)
                   : static_cast<s32>(at_top >> (32 - bits));
}

template <int Count, class Function>
void each_element(warp& w, const op& o) {
  constexpr int bits = 32 / Count;
  const bool left = (o.variant & signed_left) != 0, right = (o.variant & signed_right) != 0;
  const bool clamps = (o.variant & saturates) != 0, sums = (o.variant & accumulates) != 0;
  const s32 lowest = (o.variant & signed_result) != 0 ? -(1 << (bits - 1)) : 0;
  const s32 low = clamps ? lowest : INT32_MIN, high = clamps ? lowest + (1 << bits) - 1 : INT32_MAX;
  const reg &a = w.in(o.in[0]), &b = w.in(o.in[1]), &c = w.in(o.in[2]);
  w.assign<u32>(o.out[0], [&](int lane) {
    u32 sum = c.low[lane], packed = 0;
    for (int i = 0; i < Count; ++i) {
      const s32 value = std::clamp<s32>(Function{}(element(a.low[lane], i, bits, left),
                                                   element(b.low[lane], i, bits, right), o.form),
                                        low, high);
      sum += value;
      packed |= (value & ((1U << bits) - 1)) << i * bits;
    }
    return sums ? sum : packed;
  });
}

void emit(assembler& a, statement& s, handler run, u8 variant, u8 form) {
  s.require_operands(4);
  const auto word = [&](int index) { return a.read(s.term(index), type_of<u32>()); };
  const std::array in{word(1), word(2), word(3)};
  const slot result = a.target(s.term(0));
  a.emit(run) = {run, {result}, {in[0], in[1], in[2]}, 0, variant, form};
}

u8 take_signs(statement& s) {
  const u8 left = s.take_type().is_signed() ? signed_left : 0;
  return left | (s.take_type().is_signed() ? signed_right : 0);
}

template <class Function>
void lower_video(assembler& a, statement& s) {
  u8 variant = 0, relation = 0;
  if (s.opcode().starts_with("vset")) {
    // A bit each for less, equal and greater.
    relation = static_cast<u8>(1 + s.require_one_of({"lt", "eq", "le", "gt", "ne", "ge"}));
  } else if (s.take_type().is_signed()) {
    variant = signed_result;
  }
  variant |= take_signs(s);
  if (s.take("sat")) variant |= saturates;
  if (s.take("add")) variant |= accumulates;
  emit(a, s,
       s.opcode().ends_with('4') ? vectorized<each_element<4, Function>>()
                                 : each_element<2, Function>,
       variant, relation);
}

template <class Function>
void define(instruction_table& table, std::initializer_list<std::string_view> opcodes,
            Function /*of_an_element*/) {
  table.lower(opcodes, lower_video<Function>);
}

/// op::form is the first byte of b that a dp2a takes.
template <int Count>
void dot_product(warp& w, const op& o) {
  const reg &a = w.in(o.in[0]), &b = w.in(o.in[1]), &c = w.in(o.in[2]);
  w.assign<u32>(o.out[0], [&](int lane) {
    u32 sum = c.low[lane];
    for (int i = 0; i < Count; ++i) {
      sum += element(a.low[lane], i, 32 / Count, (o.variant & signed_left) != 0) *
             element(b.low[lane], o.form + i, 8, (o.variant & signed_right) != 0);
    }
    return sum;
  });
}

void lower_dot_product(assembler& a, statement& s) {
  if (s.opcode() == "dp4a") {
    emit(a, s, dot_product<4>, take_signs(s), 0);
  } else {
    const auto first_byte = static_cast<u8>(2 * s.require_one_of({"lo", "hi"}));
    emit(a, s, dot_product<2>, take_signs(s), first_byte);
  }
}

/// add.s16x2 and its kind. `name` has the place of the type marked with a star.
template <class Function>
void define_for_pairs(instruction_table& table, const std::string& name,
                      Function /*of_an_element*/) {
  table.define('_' + name, types<u32, s32>{}, []<class T>(T a, T b) {
    const auto part = [&](int i) {
      constexpr bool has_sign = std::is_signed_v<T>;
      return static_cast<u32>(
                 Function{}(element(a, i, 16, has_sign), element(b, i, 16, has_sign))) &
             0xffff;
    };
    return part(1) << 16 | part(0);
  });
  for (const char* sign : {"u", "s"}) {
    table.alias(std::string(name).replace(name.find('*'), 1, sign + std::string("16x2")),
                '_' + name + '.' + sign + "32");
  }
}

}  // namespace

void add_packed_integers(instruction_table& table) {
  define(table, {"vadd2", "vadd4"}, [](s32 a, s32 b, u8) { return a + b; });
  define(table, {"vsub2", "vsub4"}, [](s32 a, s32 b, u8) { return a - b; });
  define(table, {"vavrg2", "vavrg4"},
         [](s32 a, s32 b, u8) { return (a + b + static_cast<s32>(a + b >= 0)) >> 1; });
  define(table, {"vabsdiff2", "vabsdiff4"}, [](s32 a, s32 b, u8) { return std::abs(a - b); });
  define(table, {"vmin2", "vmin4"}, [](s32 a, s32 b, u8) { return std::min(a, b); });
  define(table, {"vmax2", "vmax4"}, [](s32 a, s32 b, u8) { return std::max(a, b); });
  define(table, {"vset2", "vset4"}, [](s32 a, s32 b, u8 relation) {
    return relation >> (static_cast<int>(a >= b) + static_cast<int>(a > b)) & 1;
  });
  define_for_pairs(table, "add.*", [](s32 a, s32 b) { return a + b; });
  define_for_pairs(table, "min.*", [](s32 a, s32 b) { return std::min(a, b); });
  define_for_pairs(table, "max.*", [](s32 a, s32 b) { return std::max(a, b); });
  define_for_pairs(table, "min.*.relu", [](s32 a, s32 b) { return std::max(std::min(a, b), 0); });
  define_for_pairs(table, "max.*.relu", [](s32 a, s32 b) { return std::max({a, b, 0}); });
  table.lower({"dp4a", "dp2a"}, lower_dot_product);
}

}  // namespace texcheck::sim

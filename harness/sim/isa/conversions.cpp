// cvt.
#include <algorithm>
#include <limits>

#include "sim/isa/arithmetic.hpp"
#include "sim/isa/half.hpp"
#include "sim/isa/table.hpp"

namespace texcheck::sim {
namespace {

constexpr types<u8, u16, u32, u64, s8, s16, s32, s64> every_integer;

template <class T>
using as_long = always<u64>::type<T>;
template <class T>
using as_word = always<u32>::type<T>;

/// Toward zero, and saturating. What NaN gives depends on the sizes.
template <class To, class From>
To truncated(From value) {
  using limits = std::numeric_limits<To>;
  constexpr From beyond = From{2} * static_cast<From>((limits::max() >> 1) + 1);
  constexpr auto top_bit = static_cast<To>(u64{1} << (8 * sizeof(To) - 1));
  if (std::isnan(value)) return sizeof(To) == 8 || sizeof(From) == 8 ? top_bit : 0;
  if (value >= beyond) return limits::max();
  return static_cast<To>(std::max(value, static_cast<From>(limits::min())));
}

template <class To, class From>
To clamped(From value) {
  using limits = std::numeric_limits<To>;
  if (std::in_range<To>(value)) return static_cast<To>(value);
  return value > 0 ? limits::max() : limits::min();
}

slot between_integers(assembler& a, statement& s, slot value, ptx::type to, ptx::type from) {
  if (s.take("sat")) {
    const std::string wide = from.is_signed() ? "_clamp_s64." : "_clamp_u64.";
    return a.apply(wide + to.name(), {a.apply("_extend." + from.name(), {value})});
  }
  if (to.bits > from.bits) value = a.apply("_extend." + from.name(), {value});
  const bool fits = to.bits > from.bits && (to.bits == 64 || to.is_signed() || !from.is_signed());
  return fits ? value : a.apply("_extend." + to.name(), {value});
}

slot from_float(assembler& a, statement& s, slot value, ptx::type to, ptx::type from, bool flush) {
  value = to_working(a, value, from, 0, flush && from.bits == 32);
  const std::string held = working_type(from).name();
  const auto whole = s.take_one_of({"rni", "rzi", "rmi", "rpi"});
  if (whole && (to.is_float() || *whole != 1)) {
    value = a.apply(std::array{"_rint.", "_trunc.", "_floor.", "_ceil."}[*whole] + held, {value});
  }
  if (to.is_float()) {
    const std::string wanted = working_type(to).name();
    return wanted == held ? value : a.apply("_to_" + wanted + '.' + held, {value});
  }
  s.take("sat");
  // A half's NaN becomes what a float's does.
  if (from.bits == 16) value = a.apply("_to_f32.f64", {value});
  return a.apply((from.bits == 64 ? "_from_f64." : "_from_f32.") + to.name(), {value});
}

slot converted(assembler& a, statement& s, const ptx::term& source, ptx::type to, ptx::type from,
               bool flush, bool saturate) {
  slot value = a.read(source, from);
  if (from.is_float()) {
    value = from_float(a, s, value, to, from, flush);
  } else {
    value = a.apply("_to_" + working_type(to).name() + '.' + from.name(), {value});
  }
  return to.is_float() ? from_working(a, value, to, flush && to.bits == 32, saturate) : value;
}

void lower_cvt(assembler& a, statement& s) {
  const ptx::type to = s.take_type(), from = s.take_type();
  s.require_operands(to.pair ? 3 : 2);
  if (from.pair) s.refuse();
  if (!to.is_float() && !from.is_float()) {
    a.store(s.term(0), between_integers(a, s, a.read(s.term(1), from), to, from));
    return;
  }
  const bool flush = s.take("ftz"), saturate = to.is_float() && s.take("sat");
  const rounding mode(a, s);
  const auto part = [&](int index) {
    return converted(a, s, s.term(index), to, from, flush, saturate);
  };
  a.store(s.term(0), to.pair ? a.apply("_join.u16", {part(2), part(1)}) : part(1));
  mode.end();
  a.extend(s.term(0), to);
}

}  // namespace

void add_conversions(instruction_table& table) {
  constexpr types<double> wide;
  table.define<as_long>("_extend", every_integer, []<class T>(T a) { return a; });
  table.define<as_long>("_clamp_s64", every_integer, []<class T>(s64 a) { return clamped<T>(a); });
  table.define<as_long>("_clamp_u64", every_integer, []<class T>(u64 a) { return clamped<T>(a); });

  constexpr types<u8, u16, u32, u64, s8, s16, s32, s64, float, double> numbers;
  table.define<always<float>::type>("_to_f32", numbers, []<class T>(T a) { return a; });
  table.define<always<double>::type>("_to_f64", numbers, []<class T>(T a) { return a; });
  table.define("_from_f32", every_integer, []<class T>(float a) { return truncated<T>(a); });
  table.define("_from_f64", every_integer, []<class T>(double a) { return truncated<T>(a); });
  table.define<as_word>("_to_f16", wide, []<class T>(T a) { return to_half(a); });
  table.define<as_word>("_to_bf16", wide, []<class T>(T a) { return to_bfloat(a); });
  table.define("_from_f16", wide, []<class T>(u16 a) { return from_half(a); });
  table.define("_from_bf16", wide, []<class T>(u16 a) { return from_bfloat(a); });

  table.define("_rint", float_types, []<class T>(T a) { return std::nearbyint(a); });
  table.define("_trunc", float_types, []<class T>(T a) { return std::trunc(a); });
  table.define("_floor", float_types, []<class T>(T a) { return std::floor(a); });
  table.define("_ceil", float_types, []<class T>(T a) { return std::ceil(a); });
  table.lower({"cvt"}, lower_cvt);
}

}  // namespace texcheck::sim

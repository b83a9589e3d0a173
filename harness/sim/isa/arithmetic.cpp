#include "sim/isa/arithmetic.hpp"

#include <cfenv>

#include "sim/isa/table.hpp"

namespace texcheck::sim {
namespace {

void set_rounding(warp& /*w*/, const op& o) { std::fesetround(static_cast<int>(o.immediate)); }

slot flushed(assembler& a, slot value, ptx::type of) {
  return a.apply("_flush_" + of.name() + (of.bits == 64 ? ".u64" : ".u32"), {value});
}

void lower_float(assembler& a, statement& s) {
  const ptx::type of = s.take_type();
  if (of.is == ptx::type::family::bfloat) s.refuse();
  const bool flush = s.take("ftz"), saturate = s.take("sat");
  const rounding mode(a, s);
  const std::string name = std::string(s.opcode()) + s.take_rest() + '.' + working_type(of).name();
  const auto part = [&](int which) {
    std::vector<slot> operands;
    for (std::size_t i = 1; i < s.operands(); ++i) {
      operands.push_back(to_working(a, a.read(s.term(i), of), of, which, flush));
    }
    return from_working(a, a.apply(name, operands), of, flush, saturate);
  };
  a.store(s.term(0), of.pair ? a.apply("_join.u16", {part(0), part(1)}) : part(0));
  mode.end();
}

/// add.cc, subc, madc.hi.cc and their kind.
void lower_with_carry(assembler& a, statement& s, ptx::type of, bool carries_out) {
  const std::string_view opcode = s.opcode();
  const bool subtracts = opcode.starts_with("sub"), multiplies = opcode.starts_with("mad");
  if (!subtracts && !multiplies && !opcode.starts_with("add")) s.refuse();
  s.require_operands(multiplies ? 4 : 3);
  slot left = a.read(s.term(1), of), right = a.read(s.term(2), of);
  const std::string rest = s.take_rest();
  if (multiplies) {
    left = a.apply("mul" + rest, {left, right});
    right = a.read(s.term(3), of);
  }
  const slot carry = opcode.ends_with('c') ? assembler::carry_slot : a.constant(0);
  const std::string bits = (multiplies ? '.' + of.name() : rest);
  const slot result = a.apply((subtracts ? "_subc" : "_addc") + bits, {left, right, carry});
  if (carries_out) {
    a.apply((subtracts ? "_borrow" : "_carry") + bits, {left, right, carry});
    a.code().ops.back().out[0] = assembler::carry_slot;
  }
  a.store(s.term(0), result);
}

}  // namespace

void lower_arithmetic(assembler& a, statement& s) {
  const std::optional<ptx::type> of = s.last_type();
  const std::string_view opcode = s.opcode();
  const bool carries_out = s.take("cc");
  if (carries_out || opcode == "addc" || opcode == "subc" || opcode == "madc") {
    if (!of) s.refuse();
    lower_with_carry(a, s, *of, carries_out);
  } else if (of && of->is_float() && opcode != "testp") {
    lower_float(a, s);
  } else {
    a.store(s.term(0), apply_to_operands(a, s, std::string(opcode) + s.take_rest()));
  }
}

slot apply_to_operands(assembler& a, statement& s, const std::string& name) {
  const auto* found = instruction_table::get().primitive_named(name);
  if (found == nullptr) s.refuse();
  s.require_operands(found->operands.size() + 1);
  std::vector<slot> operands;
  operands.reserve(found->operands.size());
  for (const ptx::type of : found->operands) {
    operands.push_back(a.read(s.term(operands.size() + 1), of));
  }
  return a.apply(name, operands);
}

rounding::rounding(assembler& a, statement& s)
    : assembler_(&a),
      mode_(std::array{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD,
                       FE_UPWARD}[s.take_one_of({"rn", "rz", "rm", "rp"}).value_or(0)]) {
  if (mode_ != FE_TONEAREST) a.emit(set_rounding).immediate = mode_;
}

void rounding::end() const {
  if (mode_ != FE_TONEAREST) assembler_->emit(set_rounding).immediate = FE_TONEAREST;
}

ptx::type working_type(ptx::type of) {
  return of.is_float() && of.bits == 16 ? type_of<double>() : of;
}

slot to_working(assembler& a, slot value, ptx::type of, int part, bool flush) {
  if (!of.is_float()) return value;
  if (part != 0) value = a.apply("shr.u32", {value, a.constant(16)});
  if (flush) value = flushed(a, value, of);
  return of.bits == 16 ? a.apply("_from_" + of.name() + ".f64", {value}) : value;
}

slot from_working(assembler& a, slot value, ptx::type of, bool flush, bool saturate) {
  if (saturate) value = a.apply("_saturate." + working_type(of).name(), {value});
  if (of.bits == 16) value = a.apply("_to_" + of.name() + ".f64", {value});
  return flush ? flushed(a, value, of) : value;
}

}  // namespace texcheck::sim

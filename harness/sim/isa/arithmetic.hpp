// Lowering of instructions that are one primitive, and of the modifiers that floats take.
#pragma once

#include "sim/isa/assembler.hpp"

namespace texcheck::sim {

/// For every opcode that has no lowering of its own.
void lower_arithmetic(assembler& a, statement& s);

/// Applies a primitive to the operands after the first, which must be all that it takes.
slot apply_to_operands(assembler& a, statement& s, const std::string& name);

/// Takes .rn, .rz, .rm or .rp. What is emitted until `end()` is rounded in that way.
class rounding {
 public:
  rounding(assembler& a, statement& s);
  void end() const;

 private:
  assembler* assembler_;
  int mode_;
};

/// The type in which primitives work on this one. A double holds any product of halves exactly.
ptx::type working_type(ptx::type of);

/// An operand, or one part of a pair, in its working type. `flush` makes subnormals 0.
slot to_working(assembler& a, slot value, ptx::type of, int part, bool flush);
slot from_working(assembler& a, slot value, ptx::type of, bool flush, bool saturate);

}  // namespace texcheck::sim

#pragma once

#include "sim/isa/assembler.hpp"

namespace texcheck::sim {

/// Its target is its immediate, which the caller sets.
void emit_branch_if(assembler& a, const ptx::term& predicate);

void emit_return(assembler& a);

/// Follows an instruction with which a thread may be waiting for another.
void emit_poll(assembler& a);

}  // namespace texcheck::sim

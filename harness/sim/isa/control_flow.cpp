#include "sim/isa/control_flow.hpp"

#include "sim/isa/system_calls.hpp"
#include "sim/isa/table.hpp"
#include "sim/kernel/block.hpp"
#include "sim/kernel/error.hpp"

namespace texcheck::sim {
namespace {

const kernel& code_of(const warp& w) { return *w.owner().of().code; }

void branch(warp& w, const op& o) { w.jump(w.active(), static_cast<u32>(o.immediate)); }

/// op::variant is 1 to branch where the predicate is false.
void branch_if(warp& w, const op& o) {
  const reg& predicate = w.in(o.in[0]);
  lane_mask set = 0;
  for (int lane = 0; lane < warp_size; ++lane) set |= (0 - predicate.low[lane]) & lane_bits[lane];
  w.jump(w.active() & (o.variant != 0 ? ~set : set), static_cast<u32>(o.immediate));
}

void branch_by_index(warp& w, const op& o) {
  const std::vector<u32>& table = code_of(w).jump_tables[o.immediate];
  w.scatter(0, [&](int lane) {
    const auto index = w.in(o.in[0]).get<u32>(lane);
    require(index < table.size(), cudaErrorInvalidPc);
    return table[index];
  });
}

/// in[0] is the routine's number or, if op::variant is 1, a function pointer.
void call(warp& w, const op& o) {
  const kernel& code = code_of(w);
  w.scatter(1, [&](int lane) {
    auto routine = w.in(o.in[0]).get<u32>(lane);
    if (o.variant != 0) {
      const auto found = code.routine_at.find(w.in(o.in[0]).get<u64>(lane));
      require(found != code.routine_at.end(), cudaErrorInvalidPc);
      routine = found->second;
    }
    w.stack().push(lane, w.current_op(), routine);
    return code.routines[routine].entry;
  });
}

void return_to_caller(warp& w, const op& /*o*/) {
  w.scatter(-1, [&](int lane) { return w.stack().pop(lane); });
}

void end_threads(warp& w, const op& /*o*/) { w.exit(); }

void lower_branch(assembler& a, statement& s) {
  s.take("uni");
  a.emit(branch);
  a.aim_at(s.term(0).name);
}

void lower_indexed_branch(assembler& a, statement& s) {
  s.take("idx");
  s.take("uni");
  const slot index = a.read(s.term(0), type_of<u32>());
  const u64 table = a.jump_table(s.term(1).name);
  op& made = a.emit(branch_by_index);
  made.in[0] = index;
  made.immediate = table;
}

void lower_call(assembler& a, statement& s) {
  s.take("uni");
  std::size_t next = 0;
  const auto take_list = [&] {
    std::vector<field> fields;
    if (next == s.operands() || s.operand(next).is != ptx::operand::form::list) return fields;
    for (const ptx::term& one : s.operand(next++).terms) fields.push_back(a.frame_field(one));
    return fields;
  };
  call_site site{{}, take_list()};
  const ptx::term& callee = s.term(next++);
  site.arguments = take_list();

  op made{call};
  if (a.is_register(callee)) {
    a.link_all_pointed_at();
    made.in[0] = a.read(callee, type_of<u64>());
    made.variant = 1;
  } else if (const std::optional<u32> routine = a.link(callee.name)) {
    made.in[0] = a.constant(*routine);
  } else {
    made.run = system_call(callee.name, site);
  }
  made.immediate = a.code().calls.size();
  a.code().calls.push_back(std::move(site));
  a.emit(made.run) = made;
}

}  // namespace

void emit_branch_if(assembler& a, const ptx::term& predicate) {
  const slot value = a.read({predicate.name}, type_of<bool>());
  op& made = a.emit(vectorized<branch_if>());
  made.in[0] = value;
  made.variant = predicate.negated ? 1 : 0;
}

void emit_return(assembler& a) { a.emit(a.in_kernel() ? end_threads : return_to_caller); }

void emit_poll(assembler& a) {
  a.emit([](warp& w, const op&) { w.poll(); });
}

void add_control_flow(instruction_table& table) {
  table.lower({"bra"}, lower_branch);
  table.lower({"brx"}, lower_indexed_branch);
  table.lower({"call"}, lower_call);
  table.lower({"ret"}, [](assembler& a, statement& s) {
    s.take("uni");
    emit_return(a);
  });
  table.lower({"exit"}, [](assembler& a, statement&) { a.emit(end_threads); });
  table.lower({"trap"}, [](assembler& a, statement&) {
    a.emit([](warp&, const op&) { throw failure(cudaErrorLaunchFailure); });
  });
  table.lower({"nanosleep"}, [](assembler& a, statement& s) {
    s.take_type();
    a.emit([](warp& w, const op&) { w.yield(); });
  });
}

}  // namespace texcheck::sim

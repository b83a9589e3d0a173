// What the threads of a warp or a block do together: barriers, shuffles, votes and reductions.
#include <algorithm>

#include "sim/isa/assembler.hpp"
#include "sim/isa/table.hpp"
#include "sim/kernel/block.hpp"

namespace texcheck::sim {
namespace {

// In a warp's ops, in[0] is the value that each lane offers and in[1] the mask of lanes.

lane_mask partners(const warp& w, const op& o, int lane) {
  return w.in(o.in[1]).get<u32>(lane) & w.met();
}

template <class T>
lane_mask offering(const warp& w, T value) {
  lane_mask found = 0;
  for (const int lane : lanes_in(w.met())) {
    if (w.offered().get<T>(lane) == value) found |= 1U << lane;
  }
  return found;
}

enum class shuffle_mode : u8 { up, down, butterfly, index };

void shuffle(warp& w, const op& o) {
  const auto mode = static_cast<shuffle_mode>(o.variant);
  for (const int lane : lanes_in(w.active())) {
    const int by = w.in(o.in[2]).get<s32>(lane) & 31, control = w.in(o.in[3]).get<s32>(lane);
    const int segment = control >> 8 & 31, limit = (lane & segment) | (control & 31 & ~segment);
    const int source =
        std::array{lane - by, lane + by, lane ^ by, (lane & segment) | (by & ~segment)}[o.variant];
    const bool inside = mode == shuffle_mode::up ? source >= limit : source <= limit;
    // What a lane that takes no part would give is undefined.
    const int from = inside ? source : lane;
    w.out(o.out[0]).set(lane, (w.met() >> from & 1) != 0 ? w.offered().get<u32>(from) : 0);
    w.out(o.out[1]).set(lane, inside);
  }
}

void vote(warp& w, const op& o) {
  const lane_mask ayes = offering<u32>(w, 1);
  for (const int lane : lanes_in(w.active())) {
    const lane_mask voters = partners(w, o, lane), own = ayes & voters;
    const u32 all = own == voters ? 1 : 0, any = own != 0 ? 1 : 0;
    w.out(o.out[0]).set(lane, std::array<u32, 4>{all, any, all | (any ^ 1), own}[o.variant]);
  }
}

/// op::variant is 1 for match.all.
template <class T>
void match(warp& w, const op& o) {
  for (const int lane : lanes_in(w.active())) {
    const lane_mask voters = partners(w, o, lane);
    const lane_mask alike = offering(w, w.offered().get<T>(lane)) & voters;
    w.out(o.out[0]).set(lane, o.variant == 0 || alike == voters ? alike : 0);
    w.out(o.out[1]).set(lane, alike == voters);
  }
}

template <class T>
void reduce(warp& w, const op& o) {
  for (const int lane : lanes_in(w.active())) {
    T total = w.offered().get<T>(lane);
    for (const int other : lanes_in(partners(w, o, lane) & ~(1U << lane))) {
      const T value = w.offered().get<T>(other);
      total = std::array<T, 6>{static_cast<T>(s64{total} + value),
                               std::min(total, value),
                               std::max(total, value),
                               total & value,
                               total | value,
                               total ^ value}[o.variant];
    }
    w.out(o.out[0]).set(lane, total);
  }
}

void meet(warp& w, const op& o) { w.meet(o); }

/// For `d|p, value, more..., mask`.
void emit_meeting(assembler& a, statement& s, handler then, int variant, ptx::type of,
                  std::size_t operands) {
  if (!s.take("sync")) s.refuse();
  s.require_operands(operands);
  op made{.run = meet, .variant = static_cast<u8>(variant), .then = then};
  made.in[0] = a.read(s.term(1), of);
  made.in[1] = a.read(s.term(operands - 1), type_of<u32>());
  for (std::size_t i = 2; i + 1 < operands; ++i) made.in[i] = a.read(s.term(i), type_of<u32>());
  made.out = {a.target(s.term(0)), a.target(s.operand(0).also.value_or(ptx::term{"_"}))};
  a.emit(meet) = made;
}

// In a barrier's op, in[0] is its number, in[1] the threads expected and in[2] a predicate.

u8 barrier_number(const warp& w, const op& o) {
  return w.in(o.in[0]).get<u8>(w.first_active()) % block::barrier_count;
}

/// op::form is 1 if it does not wait.
void arrive(warp& w, const op& o) {
  block::barrier& barrier = w.owner().barrier_at(barrier_number(w, o));
  barrier.arrived += std::popcount(w.active());
  barrier.expected = w.in(o.in[1]).get<u32>(w.first_active());
  if (o.then != nullptr) {
    for (const int lane : lanes_in(w.active())) barrier.votes += w.in(o.in[2]).get<u32>(lane);
  }
  if (o.form == 0) w.wait_at_barrier(barrier_number(w, o));
}

void count_votes(warp& w, const op& o) {
  const block::barrier& barrier = w.owner().barrier_at(barrier_number(w, o));
  const std::array<u32, 3> results{barrier.votes, barrier.votes == barrier.arrived ? 1U : 0U,
                                   barrier.votes != 0 ? 1U : 0U};
  w.assign<u32>(o.out[0], [&](int) { return results[o.variant]; });
}

void lower_barrier(assembler& a, statement& s) {
  const auto word = [&](std::size_t index) { return a.read(s.term(index), type_of<u32>()); };
  s.take("cta");
  s.take("aligned");
  const bool of_warp = s.take("warp");
  const int kind = s.require_one_of({"sync", "arrive", "red"});
  op made{of_warp ? meet : arrive};
  if (of_warp) {
    made.in = {a.constant(0), word(0)};
  } else if (kind == 2) {
    made.variant = static_cast<u8>(s.require_one_of({"popc", "and", "or"}));
    s.take_type();
    made.in = {word(1), s.operands() == 4 ? word(2) : a.constant(0),
               a.read(s.term(s.operands() - 1), type_of<bool>())};
    made.out[0] = a.target(s.term(0));
    made.then = count_votes;
  } else {
    made.in = {word(0), s.operands() == 2 ? word(1) : a.constant(0)};
    made.form = static_cast<u8>(kind);
  }
  a.emit(made.run) = made;
}

}  // namespace

void add_collectives(instruction_table& table) {
  table.lower({"bar", "barrier"}, lower_barrier);
  table.lower({"shfl"}, [](assembler& a, statement& s) {
    emit_meeting(a, s, shuffle, s.require_one_of({"up", "down", "bfly", "idx"}), s.take_type(), 5);
  });
  table.lower({"vote"}, [](assembler& a, statement& s) {
    s.take_type();
    emit_meeting(a, s, vote, s.require_one_of({"all", "any", "uni", "ballot"}), type_of<bool>(), 3);
  });
  table.lower({"match"}, [](assembler& a, statement& s) {
    const ptx::type of = s.take_type();
    emit_meeting(a, s, of.bits == 64 ? match<u64> : match<u32>, s.require_one_of({"any", "all"}),
                 of, 3);
  });
  table.lower({"redux"}, [](assembler& a, statement& s) {
    const ptx::type of = s.take_type();
    if (of.is_float()) s.refuse();
    emit_meeting(a, s, of.is_signed() ? reduce<s32> : reduce<u32>,
                 s.require_one_of({"add", "min", "max", "and", "or", "xor"}), of, 3);
  });
  table.lower({"activemask"}, [](assembler& a, statement& s) {
    s.take_type();
    const slot result = a.target(s.term(0));
    a.emit([](warp& w, const op& o) {
       w.assign<u32>(o.out[0], [&](int) { return w.active(); });
     }).out[0] = result;
  });
}

}  // namespace texcheck::sim

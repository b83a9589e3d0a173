#include "sim/isa/access.hpp"
#include "sim/isa/control_flow.hpp"
#include "sim/isa/table.hpp"
#include "sim/isa/words.hpp"

namespace texcheck::sim {
namespace {

template <class Word>
void load(warp& w, const op& o) {
  per_lane<std::byte*> places;
  reach(w, o, o.count * sizeof(Word), false, places);
  load_words<Word>(w, o, places);
}

/// From a fixed address, such as a kernel's parameter.
template <class Word>
void load_once(warp& w, const op& o) {
  std::array<Word, 4> words{};
  read_bytes(w, w.first_active(), address_of(o, w.in(o.in[0]), 0), words.data(),
             o.count * sizeof(Word));
  for (int i = 0; i < o.count; ++i) w.assign<Word>(o.out[i], [&](int) { return words[i]; });
}

template <class Word>
void store(warp& w, const op& o) {
  per_lane<std::byte*> places;
  reach(w, o, o.count * sizeof(Word), true, places);
  store_words<Word>(w, o, 1, places, w.active());
}

/// Whether another thread is meant to see this access while the kernel runs.
bool take_ordering(assembler& a, statement& s, access_space space) {
  s.take("weak");
  s.take_one_of({"cta", "gpu", "sys"});
  const bool ordered = s.take_one_of({"volatile", "relaxed", "acquire", "release"}).has_value();
  if (ordered && space != access_space::shared) a.code().blocks_communicate = true;
  return ordered;
}

void lower_load(assembler& a, statement& s) {
  const access_space space = take_space(s);
  const bool ordered = take_ordering(a, s, space);
  const int count = s.take_vector();
  const ptx::type of = s.take_type();
  s.require_operands(2);
  const bool fixed = a.address(s.term(1)).first >= first_constant;
  op& made = emit_access(a, by_word_size(of, [&]<class Word>() {
    return fixed ? vectorized<load_once<Word>>() : vectorized<load<Word>>();
  }), space, s.term(1), {});
  made.count = static_cast<u8>(count);
  for (int i = 0; i < count; ++i) made.out[i] = a.target(s.terms(0, count)[i]);
  for (const ptx::term& to : s.terms(0, count)) a.extend(to, of);
  if (ordered) emit_poll(a);
}

void lower_store(assembler& a, statement& s) {
  const access_space space = take_space(s);
  take_ordering(a, s, space);
  const int count = s.take_vector();
  const ptx::type of = s.take_type();
  s.require_operands(2);
  std::vector<slot> values;
  for (const ptx::term& from : s.terms(1, count)) values.push_back(a.read(from, of));
  const handler run = by_word_size(of, []<class Word>() { return vectorized<store<Word>>(); });
  emit_access(a, run, space, s.term(0), values).count = static_cast<u8>(count);
}

void lower_hint(assembler& /*a*/, statement& s) { s.take_rest(); }

/// Within a block, every store is seen at once.
void lower_fence(assembler& a, statement& s) {
  if (!s.take("cta")) a.code().blocks_communicate = true;
  s.take_rest();
}

}  // namespace

void add_loads_and_stores(instruction_table& table) {
  table.lower({"ld", "ldu"}, lower_load);
  table.lower({"st"}, lower_store);
  table.lower({"prefetch", "prefetchu"}, lower_hint);
  table.lower({"membar", "fence"}, lower_fence);
}

}  // namespace texcheck::sim

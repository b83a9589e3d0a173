// Between registers and memory, for loads, stores and surfaces. op::count is the number of words.
#pragma once

#include <cstring>

#include "sim/kernel/warp.hpp"

namespace texcheck::sim {

template <class Word>
Word word_at(const std::byte* place) {
  Word value;
  std::memcpy(static_cast<void*>(&value), place, sizeof value);
  return value;
}

/// Into `out[0]` and on. `place_of(lane)` must be safe to read for every lane.
template <class Word, class Function>
void load_words(warp& w, const op& o, const Function& place_of) {
  for (int i = 0; i < o.count; ++i) {
    w.assign<Word>(o.out[i],
                   [&](int lane) { return word_at<Word>(place_of(lane) + i * sizeof(Word)); });
  }
}

/// From `in[first]` and on. Where lanes collide, the last one wins.
template <class Word>
void store_words(warp& w, const op& o, int first, const per_lane<std::byte*>& places,
                 lane_mask lanes) {
  for (int i = 0; i < o.count; ++i) {
    const reg& source = w.in(o.in[first + i]);
    for (const int lane : lanes_in(lanes)) {
      const auto value = source.get<Word>(lane);
      std::memcpy(places[lane] + i * sizeof value, &value, sizeof value);
    }
  }
}

/// `choose.operator()<Word>()` for the word of this type's size.
template <class Chooser>
handler by_word_size(ptx::type of, const Chooser& choose) {
  switch (of.bytes()) {
    case 1:
      return choose.template operator()<u8>();
    case 2:
      return choose.template operator()<u16>();
    case 4:
      return choose.template operator()<u32>();
    default:
      return choose.template operator()<u64>();
  }
}

}  // namespace texcheck::sim

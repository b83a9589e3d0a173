#include "sim/isa/system_calls.hpp"

#include <algorithm>
#include <cstdio>

#include "sim/isa/access.hpp"
#include "sim/isa/words.hpp"
#include "sim/kernel/error.hpp"

namespace texcheck::sim {
namespace {

/// One thread's view of a call.
class caller {
 public:
  caller(warp& w, const op& o, int lane)
      : warp_(&w), site_(&w.owner().of().code->calls[o.immediate]), lane_(lane) {}

  template <class T>
  [[nodiscard]] T argument(int index) const {
    return word_at<T>(in_frame(site_->arguments[index]));
  }

  void give(s32 result) const { std::memcpy(in_frame(site_->results[0]), &result, sizeof result); }

  template <class T>
  [[nodiscard]] T at(u64 address) const {
    return word_at<T>(reach_one(*warp_, lane_, address, sizeof(T)));
  }

  [[nodiscard]] std::string text_at(u64 address) const {
    if (address == 0) return "(null)";
    std::string text;
    while (const char next = at<char>(address + text.size())) text += next;
    return text;
  }

 private:
  [[nodiscard]] std::byte* in_frame(field which) const {
    return warp_->stack().at(lane_, warp_->stack().frame(lane_) + which.offset);
  }

  warp* warp_;
  const call_site* site_;
  int lane_;
};

template <class... T>
void append(std::string& to, const std::string& format, T... values) {
  constexpr int longest = 1 << 20;
  const int length = std::clamp(std::snprintf(nullptr, 0, format.c_str(), values...), 0, longest);
  to.resize(to.size() + length);
  std::snprintf(to.data() + to.size() - length, length + 1, format.c_str(), values...);
}

/// printf's arguments lie one after another, each aligned to its size.
class printer {
 public:
  printer(const caller& from, std::string& to)
      : from_(&from), to_(&to), next_(from.argument<u64>(1)) {}

  /// Returns the number of arguments, as printf does in a kernel.
  int print(std::string_view format) {
    while (!format.empty()) {
      const std::size_t plain = std::min(format.find('%'), format.size());
      to_->append(format.substr(0, plain));
      format.remove_prefix(plain);
      const std::string_view one = format.substr(
          0, std::min(format.find_first_not_of("-+ #0123456789.*hlzjt", 1), format.size()) + 1);
      if (!one.empty()) convert(one);
      format.remove_prefix(one.size());
    }
    return taken_;
  }

 private:
  template <class T>
  T take() {
    ++taken_;
    next_ = round_up(next_, sizeof(T)) + sizeof(T);
    return from_->at<T>(next_ - sizeof(T));
  }

  void convert(std::string_view one) {
    std::string format;
    for (const char c : one.substr(0, one.find_first_of("hlzjt"))) {
      format += c == '*' ? std::to_string(take<s32>()) : std::string(1, c);
    }
    const char kind = one.back();
    if (format.size() > 1 && format.back() == kind) format.pop_back();
    const bool wide = one.find_first_of("lzjt") != std::string_view::npos;
    const auto among = [&](std::string_view kinds) { return kinds.contains(kind); };
    if (among("diouxX") && wide) {
      append(*to_, format + "ll" + kind, take<long long>());
    } else if (among("diouxXc")) {
      const auto halves = kind == 'c' ? 0 : std::min<long>(std::ranges::count(one, 'h'), 2);
      append(*to_, format + std::string(halves, 'h') + kind, take<s32>());
    } else if (among("fFeEgGaA")) {
      append(*to_, format + kind, take<double>());
    } else if (kind == 's') {
      append(*to_, format + kind, from_->text_at(take<u64>()).c_str());
    } else if (kind == 'p') {
      append(*to_, format + kind, take<void*>());
    } else {
      to_->append(one == "%%" ? "%" : one);
    }
  }

  const caller* from_;
  std::string* to_;
  u64 next_;
  int taken_ = 0;
};

void print(warp& w, const op& o) {
  if (w.owner().result().printed.size() > std::size_t{16} << 20)
    throw unsupported("one block has printed 16 MiB, which is twice what a GPU keeps of a launch");
  for (const int lane : lanes_in(w.active())) {
    const caller from(w, o, lane);
    const auto format = from.argument<u64>(0);
    from.give(format == 0 ? -1
                          : printer(from, w.owner().result().printed).print(from.text_at(format)));
  }
}

void fail_assertion(warp& w, const op& o) {
  const uint3 block = w.owner().position();
  for (const int lane : lanes_in(w.active())) {
    const caller from(w, o, lane);
    const auto text = [&](int index) { return from.text_at(from.argument<u64>(index)); };
    append(w.owner().result().failed_assertions,
           "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
           text(1).c_str(), from.argument<u32>(2), text(3).c_str(), block.x, block.y, block.z,
           w.thread_index(0)[lane], w.thread_index(1)[lane], w.thread_index(2)[lane],
           text(0).c_str());
  }
  w.exit();
}

bool has_sizes(std::span<const field> fields, std::initializer_list<std::size_t> sizes) {
  return std::ranges::equal(fields, sizes, {}, &field::bytes);
}

}  // namespace

handler system_call(std::string_view name, const call_site& site) {
  if (name == "vprintf" && has_sizes(site.arguments, {8, 8}) && has_sizes(site.results, {4})) {
    return print;
  }
  if (name == "__assertfail" && has_sizes(site.arguments, {8, 8, 4, 8, 8})) return fail_assertion;
  throw unsupported("the device function " + ptx::source_name(name) + " is not simulated");
}

}  // namespace texcheck::sim

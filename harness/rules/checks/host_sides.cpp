// Copies that leave their block of pageable memory, whose bounds CUDA does not know.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

#include "rules/calls/objection.hpp"
#include "rules/checks.hpp"

namespace texcheck::rules {
namespace {

constexpr const char* one_block =
    "a copy follows no pointers: put the rows in one block and pass its first element, or copy "
    "each row by itself (texcheck explain pitch/row-pointers)";

struct host_review {
  host_heap& heap;
  const inventory& memory;
  const copy_request& copy;
  const copy_side& side;
  bool is_source;

  [[nodiscard]] const char* role() const { return is_source ? "source" : "destination"; }
  [[nodiscard]] std::size_t rows() const { return copy.extent.height * copy.extent.depth; }
  [[nodiscard]] std::size_t needed() const { return side.start() + side.span(copy.extent); }

  /// Whether the byte at this offset is copied, and not stepped over by a pitch.
  [[nodiscard]] bool takes(std::size_t offset) const {
    if (offset < side.start() || offset >= needed()) return false;
    if (rows() == 1) return true;
    std::size_t within = offset - side.start();
    if (copy.extent.depth > 1) within %= product(side.pitch, side.rows);
    return within / side.pitch < copy.extent.height && within % side.pitch < copy.extent.width;
  }

  /// malloc rounds a size up, and a large one to pages.
  [[nodiscard]] bool is_about_a_row(std::optional<std::size_t> bytes) const {
    const std::size_t width = copy.extent.width;
    return bytes && *bytes >= width && *bytes - width < 32 + width / 16;
  }

  /// Its first words, or none if they cannot be read.
  [[nodiscard]] std::vector<address> first_words(std::size_t count) const {
    std::vector<address> words(std::min<std::size_t>(count, 16));
    return peek(side.base, words) ? words : std::vector<address>();
  }

  [[nodiscard]] bool are_host_pointers(const std::vector<address>& words) const {
    const auto can_be_followed = [&](address one) {
      return memory.buffer_at(one).is == buffer::kind::pageable && peek(one, std::span(&one, 1));
    };
    return words.size() > 1 && std::set(std::from_range, words).size() == words.size() &&
           std::ranges::all_of(words, can_be_followed);
  }

  /// Any pointers may be stale, so these must lead to just such rows as the copy takes.
  [[nodiscard]] bool starts_with_its_rows() const {
    const auto [width, height, depth] = copy.extent;
    if (height < 3 || width <= sizeof(address) || side.start() != 0) return false;
    const std::vector<address> words = first_words(height);
    const auto is_gap = [&](address one, address next) { return next - one != width; };
    const auto is_block = [&](address one) { return is_about_a_row(heap.apparent_bytes(one)); };
    return (std::ranges::adjacent_find(words, is_gap) == words.end() ||
            std::ranges::all_of(words, is_block)) &&
           are_host_pointers(words);
  }

  [[nodiscard]] draft table(severity level) const {
    return {rule::copy_out_of_bounds, level,
            fmt::format("the {} is a table of pointers to rows, and not the rows", role()),
            is_source ? "the pointers, and whatever lies behind them, are copied as data"
                      : "the pointers, and whatever lies behind them, are overwritten",
            one_block};
  }

  [[nodiscard]] draft overrun(std::size_t bytes) const {
    return {rule::copy_out_of_bounds, severity::error,
            fmt::format("the copy needs {} bytes from the {} pointer on, and its block of the "
                        "host's heap has at most {}",
                        needed(), role(), bytes),
            is_source ? "the rest is whatever lies behind that block, or the program crashes"
                      : "the heap is overwritten, and the program may crash at any later time",
            rows() > 1 && is_about_a_row(bytes)
                ? one_block
                : "the host's buffer is allocated and copied in bytes: check its size, the "
                  "element's, and the host's pitch"};
  }

  [[nodiscard]] std::optional<draft> run() const {
    if (!side.is_over_unknown_memory()) return std::nullopt;
    // The next block's header is never the program's to copy.
    const std::optional<std::size_t> bytes = heap.apparent_bytes(side.base);
    if (bytes && takes(*bytes) && heap.confirm(side.base)) {
      const bool is_table = are_host_pointers(first_words(*bytes / sizeof(address) - 1));
      return is_table ? table(severity::error) : overrun(*bytes);
    }
    // A block that has room for the copy is meant for it, whatever it held before.
    if ((bytes && *bytes >= needed()) || !starts_with_its_rows()) return std::nullopt;
    // In a destination of unknown size, the pointers may be left over from an earlier use.
    return table(is_source ? severity::warning : severity::note);
  }
};

}  // namespace

std::optional<draft> check_host_sides(host_heap& heap, const inventory& memory,
                                      const copy_request& copy) {
  if (copy.is_empty() || !copy.from) return std::nullopt;
  return host_review{heap, memory, copy, copy.to, false}.run().or_else(
      [&] { return host_review{heap, memory, copy, *copy.from, true}.run(); });
}

}  // namespace texcheck::rules

#include "runner/select.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

#include "runner/error.hpp"
#include "runner/text.hpp"

namespace texcheck::runner {
namespace {

struct filter {
  std::string pattern;
  std::optional<variant_kind> kind;
};

filter parse_filter(std::string_view text) {
  const auto drop_suffix = [&](std::string_view suffix) {
    const bool present = text.ends_with(suffix);
    if (present) text.remove_suffix(suffix.size());
    return present;
  };
  // A path as the shell completes it names a case too.
  constexpr std::string_view folder = "cases/";
  if (text.starts_with(folder)) text.remove_prefix(folder.size());
  drop_suffix("/");
  std::optional<variant_kind> kind;
  if (drop_suffix(".broken")) {
    kind = variant_kind::broken;
  } else if (drop_suffix(".fixed")) {
    kind = variant_kind::fixed;
  }
  return {std::string(text), kind};
}

bool names_exactly(const std::string& pattern, const case_info& info) {
  return pattern == info.id || pattern == info.topic();
}

bool resembles(const std::string& pattern, const case_info& info) {
  const auto words = [](std::string text) {
    std::ranges::replace(text, '/', '-');
    return '-' + text + '-';
  };
  return words(info.id).contains(words(pattern)) ||
         fnmatch(pattern.c_str(), info.id.c_str(), 0) == 0 ||
         fnmatch(pattern.c_str(), info.name().c_str(), 0) == 0;
}

/// 0 if `text` is not a whole number.
std::size_t number_in(std::string_view text) {
  std::size_t value = 0;
  const char* const end = std::to_address(text.end());
  return std::from_chars(std::to_address(text.begin()), end, value).ptr == end ? value : 0;
}

}  // namespace

std::vector<std::string> nearest(const std::string& pattern, std::span<const case_info> cases) {
  std::vector<std::pair<std::size_t, std::string>> ranked;
  for (const case_info& info : cases) {
    const bool inside = info.id.contains(pattern);
    const std::size_t distance =
        std::min({edit_distance(pattern, info.id), edit_distance(pattern, info.name()),
                  edit_distance(pattern, info.topic())});
    ranked.emplace_back(inside ? 0 : distance, info.id);
  }
  std::ranges::sort(ranked);
  std::vector<std::string> ids;
  for (std::size_t i = 0; i < ranked.size() && i < 3; ++i) ids.push_back(ranked[i].second);
  return ids;
}

std::vector<variant> select_variants(std::span<const case_info> cases,
                                     std::span<const std::string> filters) {
  std::vector<variant> all;
  for (const case_info& info : cases) {
    all.push_back({info, variant_kind::broken});
    all.push_back({info, variant_kind::fixed});
  }
  std::vector<bool> wanted(all.size(), filters.empty());
  for (const std::string& text : filters) {
    const filter one = parse_filter(text);
    const bool exact = std::ranges::any_of(
        cases, [&](const case_info& info) { return names_exactly(one.pattern, info); });
    const auto matches = exact ? names_exactly : resembles;
    bool found = false;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (matches(one.pattern, all[i].of) && one.kind.value_or(all[i].kind) == all[i].kind) {
        wanted[i] = found = true;
      }
    }
    if (!found) {
      throw error(fmt::format("no case matches '{}'. The nearest are {}", text,
                              fmt::join(nearest(one.pattern, cases), ", ")));
    }
  }
  std::vector<variant> selected;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (wanted[i]) selected.push_back(all[i]);
  }
  return selected;
}

case_info select_case(std::span<const case_info> cases, const std::string& name) {
  if (std::ranges::count(cases, name, &case_info::name) == 1) {
    return *std::ranges::find(cases, name, &case_info::name);
  }
  const std::vector<variant> variants = select_variants(cases, std::span(&name, 1));
  std::set<std::string> ids;
  for (const variant& one : variants) ids.insert(one.of.id);
  if (ids.size() > 1) {
    throw error(
        fmt::format("'{}' fits {} cases, so name one: {}", name, ids.size(), fmt::join(ids, ", ")));
  }
  return variants[0].of;
}

std::vector<variant> take_shard(std::span<const variant> variants, std::string_view shard) {
  const std::size_t slash = shard.find('/');
  const std::size_t index = number_in(shard.substr(0, slash));
  const std::size_t count =
      slash == std::string_view::npos ? 0 : number_in(shard.substr(slash + 1));
  if (index < 1 || index > count) {
    throw error(fmt::format("--shard takes I/N with I from 1 to N, not '{}'", shard));
  }
  std::vector<variant> part;
  std::size_t cases = 0;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    if (i == 0 || variants[i].of.id != variants[i - 1].of.id) ++cases;
    if ((cases - 1) % count == index - 1) part.push_back(variants[i]);
  }
  if (part.empty()) {
    throw error(fmt::format("shard {} is empty: {} cases are selected", shard, cases));
  }
  return part;
}

}  // namespace texcheck::runner

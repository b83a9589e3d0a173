#include "rules/findings.hpp"

#include <fmt/format.h>

#include <bit>

namespace texcheck::rules {
namespace {

report::place place_of(const std::variant<site, report::place>& at) {
  const site* call = std::get_if<site>(&at);
  return call != nullptr ? report::place_of(*call) : std::get<report::place>(at);
}

}  // namespace

draft& draft::in(const access_summary& access, const witness& example) {
  const auto [t, b] = std::pair(example.thread, example.block);
  at = access.where;
  thread = fmt::format("thread ({},{},{}) of block ({},{},{})", t.x, t.y, t.z, b.x, b.y, b.z);
  return *this;
}

draft& draft::from(const site& call) {
  at = call;
  return *this;
}

void findings::add(const draft& found) {
  if (found.level == severity::error) ++errors_;
  key where{found.broken, found.level, {}, {}, 0, {}};
  if (const auto* line = std::get_if<report::place>(&found.at)) {
    where = {found.broken, found.level, {}, line->file, line->line, line->function};
  } else {
    std::get<site>(where) = std::get<site>(found.at);
  }
  report::finding& one = known_[where];
  if (one.count == 0) {
    one = {known_.size(),      std::string(info_of(found.broken).id),
           found.level,        found.message,
           found.effect,       found.fix,
           place_of(found.at), found.thread};
    for (const draft::aside& aside : found.asides) {
      one.asides.push_back({aside.label, aside.text, place_of(aside.at)});
    }
  }
  if (std::has_single_bit(++one.count)) tell_(one);
}

void findings::flush() {
  for (const auto& [where, one] : known_) {
    if (!std::has_single_bit(one.count)) tell_(one);
  }
}

}  // namespace texcheck::rules

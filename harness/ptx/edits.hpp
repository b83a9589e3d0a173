#pragma once

#include <map>
#include <string>
#include <string_view>

namespace texcheck::ptx {

/// Changes to a text, by pointers into it. They must not overlap.
class edits {
 public:
  /// Among those at one place, `appended` ones come first, and otherwise the earlier.
  void append(const char* to, std::string text) { all_.insert({{to, 0}, {to, std::move(text)}}); }
  void insert(const char* at, std::string text) { all_.insert({{at, 1}, {at, std::move(text)}}); }
  void remove(std::string_view part) { all_.insert({{part.begin(), 2}, {part.end(), {}}}); }
  void replace(std::string_view part, std::string text) {
    insert(part.begin(), std::move(text));
    remove(part);
  }

  /// To the text from here to its end.
  [[nodiscard]] std::string applied(const char* from) const {
    std::string text;
    for (const auto& [place, change] : all_) {
      text.append(from, place.first) += change.text;
      from = change.resume_at;
    }
    return text + from;
  }

 private:
  struct edit {
    const char* resume_at;
    std::string text;
  };

  std::multimap<std::pair<const char*, int>, edit> all_;
};

}  // namespace texcheck::ptx

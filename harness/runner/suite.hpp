#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace texcheck::runner {

/// Where a build folder or an installation keeps the suite.
struct layout {
  std::filesystem::path cases, expected, programs, simulator, headers;

  static layout under(const std::filesystem::path& prefix);
  /// The layout that the running program belongs to.
  static layout of_this_program();
};

struct case_info {
  std::string id;            ///< topic/name
  std::string title{};       ///< the heading of its lesson
  bool all_devices = false;  ///< it sees every GPU, not just the chosen one
  bool broken_does_not_compile =
      false;  ///< the compiler's messages stand for that program's output
  /// The rules that the broken variant breaks, if its source says.
  std::optional<std::set<std::string>> findings{};

  [[nodiscard]] std::string topic() const { return id.substr(0, id.find('/')); }
  [[nodiscard]] std::string name() const { return id.substr(id.find('/') + 1); }
};

enum class variant_kind : std::uint8_t { broken, fixed };

/// One of the two programs of a case.
struct variant {
  case_info of;
  variant_kind kind = variant_kind::broken;

  [[nodiscard]] bool fixed() const { return kind == variant_kind::fixed; }
  [[nodiscard]] std::string suffix() const { return fixed() ? ".fixed" : ".broken"; }
  [[nodiscard]] std::string id() const { return of.id + suffix(); }
  [[nodiscard]] bool runs() const { return fixed() || !of.broken_does_not_compile; }
};

/// Every <topic>/<name>/case.cu under `folder`, sorted by id.
std::vector<case_info> find_cases(const std::filesystem::path& folder);

}  // namespace texcheck::runner

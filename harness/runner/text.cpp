#include "runner/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace texcheck::runner {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

lines split_lines(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  lines result = split(text, '\n');
  for (std::string& line : result) {
    if (line.ends_with('\r')) line.pop_back();
  }
  while (!result.empty() && result.back().empty()) result.pop_back();
  return result;
}

std::string join_lines(std::span<const std::string> text) {
  std::string joined;
  for (const std::string& line : text) joined += line + '\n';
  return joined;
}

lines printable(const lines& text) {
  lines result;
  for (const std::string& line : text) {
    std::string& escaped = result.emplace_back();
    for (const char c : line) {
      if ((c >= ' ' && c <= '~') || c == '\t') {
        escaped += c;
      } else {
        escaped += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
      }
    }
  }
  return result;
}

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::ranges::iota(row, std::size_t{0});
  for (const char c : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t substitution = diagonal + (c == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({substitution, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string shell_quote(std::string_view word) {
  const auto plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("/._-+:,@").contains(c);
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace texcheck::runner

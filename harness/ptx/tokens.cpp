#include "ptx/tokens.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>
#include <utility>

#include "ptx/error.hpp"

namespace texcheck::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
char lower(char c) { return static_cast<char>(c | 0x20); }

bool is_in_word(char c) {
  return is_digit(c) || (lower(c) >= 'a' && lower(c) <= 'z') || c == '_' || c == '$' || c == '%';
}

template <class Number, class... Base>
std::optional<Number> whole(std::string_view text, Base... base) {
  Number value{};
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), value, base...);
  return problem == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

std::size_t string_length(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

std::optional<term> literal_of(std::string_view text) {
  using enum term::literal;
  const auto digits = [&](std::size_t prefix, int base, term::literal kind) -> std::optional<term> {
    const auto value = whole<std::uint64_t>(text.substr(prefix), base);
    return value ? std::optional(term{{}, *value, kind}) : std::nullopt;
  };
  if (text.ends_with('U')) text.remove_suffix(1);
  const char mark = text.size() > 2 && text[0] == '0' ? lower(text[1]) : '\0';
  if (mark == 'x') return digits(2, 16, integer);
  if (mark == 'b') return digits(2, 2, integer);
  if (mark == 'f') return digits(2, 16, f32);
  if (mark == 'd') return digits(2, 16, f64);
  if (std::ranges::all_of(text, is_digit)) return digits(0, text[0] == '0' ? 8 : 10, integer);
  const auto real = whole<double>(text);
  return real ? std::optional(term{{}, std::bit_cast<std::uint64_t>(*real), f64}) : std::nullopt;
}

}  // namespace

tokens::tokens(std::string_view text) : text_(text), rest_(text), next_("start") { take(); }

bool tokens::at_number() const { return !next_.empty() && (is_digit(next_[0]) || next_ == "-"); }

std::string_view tokens::take() {
  if (next_.empty()) fail("more");
  skip_blanks();
  const std::string_view taken = std::exchange(next_, rest_.substr(0, token_length()));
  rest_.remove_prefix(next_.size());
  return taken;
}

bool tokens::accept(std::string_view token) {
  const bool found = next_ == token;
  if (found) take();
  return found;
}

void tokens::expect(std::string_view token) {
  if (!accept(token)) fail("'" + std::string(token) + "'");
}

void tokens::skip_past(std::string_view token) {
  while (!accept(token)) take();
}

std::string_view tokens::name() {
  if (next_.empty() || !is_in_word(next_[0]) || at_number()) fail("a name");
  return take();
}

std::string tokens::string() {
  if (next_.size() < 2 || !next_.starts_with('"')) fail("a string");
  std::string_view rest = take().substr(1);
  std::string text;
  for (; rest.size() > 1; rest.remove_prefix(1)) {
    const bool escaped = rest[0] == '\\';
    if (escaped) rest.remove_prefix(1);
    const auto code =
        escaped && rest.size() > 3 ? whole<unsigned char>(rest.substr(0, 3), 8) : std::nullopt;
    text += code ? static_cast<char>(*code) : rest[0];
    if (code) rest.remove_prefix(2);
  }
  return text;
}

term tokens::number() {
  const bool negative = accept("-");
  std::optional<term> found = at_number() ? literal_of(next_) : std::nullopt;
  if (!found) fail("a number");
  take();
  if (negative && found->written_as == term::literal::integer) {
    found->value = 0 - found->value;
  } else if (negative) {
    found->value ^= std::uint64_t{1} << (found->written_as == term::literal::f32 ? 31 : 63);
  }
  return *found;
}

std::uint64_t tokens::count() {
  const term found = number();
  if (found.written_as != term::literal::integer || found.value > std::uint64_t{1} << 40) {
    fail("a count of at most 2^40");
  }
  return found.value;
}

void tokens::fail(const std::string& wanted) const {
  const auto line = std::ranges::count(text_.substr(0, text_.size() - rest_.size()), '\n') + 1;
  std::string found(next_.substr(0, 40));
  std::ranges::replace_if(found, [](char c) { return c < ' ' || c > '~'; }, '?');
  throw error("line " + std::to_string(line) + " of its PTX should have " + wanted + " at " +
              (found.empty() ? "the end" : "'" + found + "'"));
}

void tokens::skip_blanks() {
  const auto skip_through = [&](std::string_view end) {
    const std::size_t at = rest_.find(end, 2);
    rest_.remove_prefix(at == std::string_view::npos ? rest_.size() : at + end.size());
  };
  while (true) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with("//") && !rest_.starts_with("/*")) return;
    skip_through(rest_[1] == '/' ? "\n" : "*/");
  }
}

std::size_t tokens::token_length() const {
  if (rest_.empty()) return 0;
  const char first = rest_[0];
  if (first == '"') return string_length(rest_);
  if (first != '.' && !is_in_word(first)) return 1;
  std::size_t length = 1;
  bool decimal = false;
  for (; length < rest_.size(); ++length) {
    const char c = rest_[length];
    // A dot starts a modifier, except within 1.5 and %tid.x.
    const bool inner_dot = c == '.' && (is_digit(first) || first == '%');
    const bool exponent_sign = decimal && (c == '-' || c == '+') && lower(rest_[length - 1]) == 'e';
    decimal = decimal || (c == '.' && is_digit(first));
    if (first == '.' && rest_.substr(length, 2) == "::") {
      ++length;
    } else if (!is_in_word(c) && !inner_dot && !exponent_sign) {
      break;
    }
  }
  return length;
}

}  // namespace texcheck::ptx

#include "ptx/declaration.hpp"

#include <algorithm>
#include <bit>

namespace texcheck::ptx {
namespace {

constexpr std::size_t largest_variable = std::size_t{1} << 40, largest_alignment = 1 << 16;

std::optional<space> space_named(std::string_view directive) {
  if (directive == ".reg") return space::reg;
  if (directive == ".global") return space::global;
  if (directive == ".const") return space::constant;
  if (directive == ".shared") return space::shared;
  if (directive == ".local") return space::local;
  if (directive == ".param") return space::parameter;
  return std::nullopt;
}

/// All that comes before the name.
variable parse_kind(tokens& in) {
  variable kind;
  const std::optional<space> where = space_named(in.peek());
  if (!where) in.fail("a state space");
  in.take();
  kind.in = *where;
  std::size_t elements = 1, alignment = 0;
  bool of_pointee = false;
  while (in.at_directive()) {
    const std::string_view word = in.take().substr(1);
    if (const std::optional<type> element = type::named(word)) kind.element = *element;
    if (word == "v2" || word == "v4") elements = word[1] - '0';
    of_pointee = of_pointee || word == "ptr";
    if (word == "align") {
      const std::uint64_t given = in.count();
      if (!of_pointee) alignment = given;
    } else if (word == "attribute") {
      in.expect("(");
      kind.is_managed = in.peek() == ".managed";
      in.skip_past(")");
    }
  }
  kind.bytes = elements * kind.element.bytes();
  kind.alignment = alignment != 0 ? alignment : kind.bytes;
  if (kind.bytes == 0) in.fail("a type");
  if (!std::has_single_bit(kind.alignment) || kind.alignment > largest_alignment) {
    in.fail("an alignment that is a power of two, up to 65536,");
  }
  return kind;
}

void parse_value(tokens& in, variable& into) {
  term value = parse_term(in);
  int shift = 0;
  // 0xff00(name) is the second byte of an address.
  if (value.name.empty() && value.value != 0 && in.accept("(")) {
    shift = std::countr_zero(value.value);
    value = parse_term(in);
    in.expect(")");
  }
  const int bytes = into.element.bytes();
  if (bytes > 8) in.fail("no initializer for 128 bits");
  if (!value.name.empty()) into.relocations.push_back({into.initial.size(), bytes, shift, value});
  const std::uint64_t bits = value.bits_as(into.element) >> shift;
  for (int i = 0; i < bytes; ++i) into.initial.push_back(static_cast<std::byte>(bits >> 8 * i));
}

void parse_initializer(tokens& in, variable& into) {
  std::size_t depth = 0;
  do {
    while (in.accept("{")) ++depth;
    if (in.peek() != "}") parse_value(in, into);
    while (depth > 0 && in.accept("}")) --depth;
  } while (depth > 0 && in.accept(","));
  if (depth > 0) in.expect("}");
  into.bytes = std::max(into.bytes, into.initial.size());
}

variable parse_named(tokens& in, variable one) {
  one.name = in.name();
  if (in.accept("<")) {
    one.numbered = in.count();
    in.expect(">");
  }
  while (in.accept("[")) {
    const std::uint64_t count = in.peek() == "]" ? 0 : in.count();
    if (count != 0 && one.bytes > largest_variable / count) in.fail("a size of at most 2^40");
    one.bytes *= count;
    in.expect("]");
  }
  if (in.accept("=")) parse_initializer(in, one);
  return one;
}

}  // namespace

bool at_declaration(const tokens& in) { return space_named(in.peek()).has_value(); }

term parse_term(tokens& in) {
  if (in.at_number()) return in.number();
  term result;
  result.negated = in.accept("!");
  result.name = in.name();
  if (result.name == "generic" && in.accept("(")) {
    result.name = in.name();
    in.expect(")");
  }
  if (in.accept("+") || in.peek() == "-") result.value = in.number().value;
  return result;
}

std::vector<variable> parse_declaration(tokens& in) {
  const variable kind = parse_kind(in);
  std::vector<variable> declared{parse_named(in, kind)};
  while (in.accept(",")) declared.push_back(parse_named(in, kind));
  in.expect(";");
  return declared;
}

std::vector<variable> parse_parameters(tokens& in) {
  std::vector<variable> declared;
  if (!in.accept("(")) return declared;
  while (!in.accept(")")) {
    if (!declared.empty()) in.expect(",");
    declared.push_back(parse_named(in, parse_kind(in)));
  }
  return declared;
}

}  // namespace texcheck::ptx

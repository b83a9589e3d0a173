#include "ptx/module.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

namespace texcheck::ptx {
namespace {

using enum type::family;

constexpr auto type_names = std::to_array<std::pair<std::string_view, type>>({
    {"pred", {predicate, 8}},
    {"u8", {unsigned_integer, 8}},
    {"u16", {unsigned_integer, 16}},
    {"u32", {unsigned_integer, 32}},
    {"u64", {unsigned_integer, 64}},
    {"s8", {signed_integer, 8}},
    {"s16", {signed_integer, 16}},
    {"s32", {signed_integer, 32}},
    {"s64", {signed_integer, 64}},
    {"b8", {unsigned_integer, 8}},
    {"b16", {unsigned_integer, 16}},
    {"b32", {unsigned_integer, 32}},
    {"b64", {unsigned_integer, 64}},
    {"b128", {unsigned_integer, 128}},
    {"f16", {real, 16}},
    {"f32", {real, 32}},
    {"f64", {real, 64}},
    {"bf16", {bfloat, 16}},
    {"f16x2", {real, 16, true}},
    {"bf16x2", {bfloat, 16, true}},
});

}  // namespace

bool is_toolkit_header(std::string_view path) {
  // nvcc reaches its own headers through its bin folder, unless the build names theirs.
  constexpr std::array marks{
      "/bin/../",       "_indirect_functions.h", "_intrinsics.hpp", "atomic_functions.h",
      "/cuda_fp16.h",   "/include/crt/",         "/cuda_runtime.h", "/include/cooperative_groups",
      "/include/cccl/", "__nv_nvrtc_builtin"};
  return std::ranges::any_of(marks, [&](const char* mark) { return path.contains(mark); });
}

std::optional<type> type::named(std::string_view name) {
  for (const auto& [spelling, meaning] : type_names) {
    if (spelling == name) return meaning;
  }
  return std::nullopt;
}

std::string type::name() const {
  for (const auto& [spelling, meaning] : type_names) {
    if (meaning.is == is && meaning.bits == bits) return std::string(spelling);
  }
  return {};
}

std::uint64_t term::bits_as(type wanted) const {
  if (wanted.is != real || wanted.bits < 32) return value;
  const bool single = wanted.bits == 32;
  if (written_as == (single ? literal::f32 : literal::f64)) return value;
  auto number = static_cast<double>(static_cast<std::int64_t>(value));
  if (written_as == literal::f32) number = std::bit_cast<float>(static_cast<std::uint32_t>(value));
  if (written_as == literal::f64) number = std::bit_cast<double>(value);
  return single ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                : std::bit_cast<std::uint64_t>(number);
}

std::string instruction::spelling() const {
  std::string text(opcode);
  for (const std::string_view modifier : modifiers) (text += '.') += modifier;
  return text;
}

std::string source_name(std::string_view mangled) {
  std::string text(mangled);
  if (!text.starts_with("_Z")) return text;
  const std::unique_ptr<char, decltype(&std::free)> plain(
      abi::__cxa_demangle(text.c_str(), nullptr, nullptr, nullptr), std::free);
  if (plain) text = plain.get();
  // The parameters are the last balanced pair of brackets.
  for (int depth = 0; text.ends_with(')') || (depth > 0 && !text.empty()); text.pop_back()) {
    depth += static_cast<int>(text.back() == ')') - static_cast<int>(text.back() == '(');
  }
  return text.starts_with("void ") ? text.substr(5) : text;
}

std::optional<source_line> module::user_line(const instruction& what) const {
  for (int at = what.origin; at >= 0; at = origins[at].inlined_at) {
    const auto file = files.find(origins[at].file);
    if (file != files.end() && origins[at].line != 0 && !is_toolkit_header(file->second)) {
      return source_line{file->second, static_cast<unsigned>(origins[at].line)};
    }
  }
  return std::nullopt;
}

}  // namespace texcheck::ptx

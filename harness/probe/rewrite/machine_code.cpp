// The encoding is that of compute capabilities 7.5 to 12.0, as nvdisasm shows it.
#include "probe/rewrite/machine_code.hpp"

#include <elf.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <tuple>

namespace texcheck::probe {
namespace {

template <class Record>
Record record_at(std::string_view bytes, std::size_t offset) {
  Record one{};
  bytes.copy(reinterpret_cast<char*>(&one), sizeof one, offset);
  return one;
}

std::map<std::string_view, std::string_view> functions_in(std::string_view cubin) {
  const auto file = record_at<Elf64_Ehdr>(cubin, 0);
  const auto section = [&](std::size_t i) {
    return record_at<Elf64_Shdr>(cubin, file.e_shoff + i * file.e_shentsize);
  };
  std::map<std::string_view, std::string_view> found;
  for (std::size_t i = 0; i < file.e_shnum; ++i) {
    const Elf64_Shdr one = section(i);
    const std::string_view name = &cubin.at(section(file.e_shstrndx).sh_offset + one.sh_name);
    if (constexpr std::string_view start = ".text."; name.starts_with(start))
      found[name.substr(start.size())] = cubin.substr(one.sh_offset, one.sh_size);
  }
  return found;
}

enum opcode : std::uint8_t {
  fmul = 0x20,
  fadd = 0x21,
  ffma = 0x23,
  dmul = 0x28,
  dadd = 0x29,
  dfma = 0x2b,
  hadd2 = 0x30,
  hfma2 = 0x31,
  hmul2 = 0x32,
  hfma2_mma = 0x35,
  ufadd = 0x54,
  uffma = 0x55,
  ufmul = 0x56,
};

struct machine_instruction {
  std::uint64_t low, high;
};

/// An opcode, and whether it negates its product and its addend.
using operation = std::tuple<unsigned, bool, bool>;

/// Quotients, roots and logarithms scale what may be denormal, and undo that afterward. ptxas
/// leaves it out where it knows the range, which it forgets at a sum that names its rounding.
bool is_scaling(machine_instruction word) {
  constexpr unsigned times_immediate = 0x800 | fmul, plus_immediate = 0x400 | fadd;
  constexpr std::array factors{0x1p-12f, 0x1p12f, 0x1p23f, 0x1p24f};
  const unsigned code = word.low & 0xfff;
  const auto immediate = std::bit_cast<float>(static_cast<std::uint32_t>(word.low >> 32));
  return (code == times_immediate && std::ranges::contains(factors, std::fabs(immediate))) ||
         (code == plus_immediate && immediate == -24);
}

std::optional<operation> operation_of(machine_instruction word) {
  // With the zero register first, it only moves a value or sets a constant.
  constexpr unsigned zero_register = 0xff;
  if ((word.low >> 24 & 0xff) == zero_register || is_scaling(word)) return std::nullopt;
  const unsigned code = word.low & 0x1ff, form = word.low >> 9 & 7;
  const bool first = (word.high >> 8 & 1) != 0;
  const int third_sign = code == hfma2 || code == hfma2_mma ? 20 : 11;
  bool second = (word.low >> 63) != 0, third = (word.high >> third_sign & 1) != 0;
  // An addend that is no ordinary register changes places with the second factor.
  if (form == 2 || form == 3 || form == 7) std::swap(second, third);
  switch (code) {
    case ffma:
    case uffma:
      return operation{ffma, first != second, third};
    case dfma:
    case hfma2:
    case hfma2_mma:
      return operation{code, first != second, third};
    case ufadd:
      return operation{fadd, false, false};
    case ufmul:
      return operation{fmul, false, false};
    case fmul:
    case fadd:
    case dmul:
    case dadd:
    case hadd2:
    case hmul2:
      return operation{code, false, false};
    default:
      return std::nullopt;
  }
}

std::map<operation, int> arithmetic_of(std::string_view function) {
  std::map<operation, int> counts;
  for (std::size_t at = 0; at < function.size(); at += sizeof(machine_instruction)) {
    if (const auto one = operation_of(record_at<machine_instruction>(function, at))) ++counts[*one];
  }
  return counts;
}

template <class Measure>
function_names differing_in(const Measure& measure, std::string_view cubin,
                            std::string_view other) {
  auto others = functions_in(other);
  function_names found;
  for (const auto& [name, code] : functions_in(cubin)) {
    if (measure(code) != measure(others[name])) found.emplace(name);
  }
  return found;
}

}  // namespace

function_names with_other_instructions(std::string_view cubin, std::string_view other) {
  return differing_in(std::identity(), cubin, other);
}

function_names with_other_arithmetic(std::string_view cubin, std::string_view other) {
  return differing_in(arithmetic_of, cubin, other);
}

}  // namespace texcheck::probe

#include "probe/rewrite/sums.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "probe/rewrite/instructions.hpp"
#include "ptx/contract.hpp"

namespace texcheck::probe {
namespace {

class sum_speller {
 public:
  explicit sum_speller(const ptx::fusion& how)
      : how_(&how),
        type_(ptx::type::named(how.sum->modifiers.back()).value_or(ptx::type{})),
        bits_(8 * type_.bytes()) {}

  [[nodiscard]] std::string apart() const {
    return statement(std::string(how_->sum->opcode) + ".rn",
                     fmt::format("{}, {}", source(*how_->sum, 1), source(*how_->sum, 2)));
  }

  [[nodiscard]] std::string declaration(const std::string& factors) const {
    return fmt::format(".reg .b{0} {1}a, {1}b;\n", bits_, factors);
  }

  /// The product, after copies of its factors, whose registers may be written before the sum.
  [[nodiscard]] std::string product(const std::string& factors) const {
    return copy(factors + 'a', source(*how_->product, 1)) +
           copy(factors + 'b', source(*how_->product, 2)) + std::string(text_of(*how_->product));
  }

  [[nodiscard]] std::string fused(const std::string& factors) const {
    std::string text = fmt::format("{{ .reg .b{} %tc_left, %tc_addend; ", bits_) +
                       copy("%tc_left", factors + 'a', how_->negates_product) +
                       copy("%tc_addend", spelling(how_->addend), how_->negates_addend);
    if (how_->product->opcode == "mul")
      return text + statement("fma.rn", fmt::format("%tc_left, {}b, %tc_addend", factors)) + " }";
    // No instruction divides and adds. But a product on the left, with one use, is always fused.
    text += fmt::format("{} %tc_left, %tc_left, {}b; ", how_->product->spelling(), factors);
    return text + statement("add", "%tc_left, %tc_addend") + " }";
  }

 private:
  [[nodiscard]] std::string spelling(const ptx::term& one) const {
    if (!one.name.empty()) return std::string(one.name);
    return fmt::format("0{}{:0{}X}", bits_ == 64 ? 'd' : 'f', one.bits_as(type_), bits_ / 4);
  }

  [[nodiscard]] std::string source(const ptx::instruction& of, int index) const {
    return spelling(of.operands[index].terms[0]);
  }

  [[nodiscard]] std::string copy(const std::string& to, const std::string& from,
                                 bool negates = false) const {
    return negates ? fmt::format("neg.{} {}, {}; ", how_->sum->modifiers.back(), to, from)
                   : fmt::format("mov.b{} {}, {}; ", bits_, to, from);
  }

  /// With the sum's guard, modifiers and result.
  [[nodiscard]] std::string statement(const std::string& opcode, const std::string& sources) const {
    const ptx::instruction& sum = *how_->sum;
    return fmt::format("{}{}{} {}, {};", guard_of(sum), opcode,
                       sum.spelling().substr(sum.opcode.size()), source(sum, 0), sources);
  }

  const ptx::fusion* how_;
  ptx::type type_;
  int bits_;
};

/// ptxas may see through these, as it does through `abs` of what is never negative.
bool hands_on(const ptx::instruction& what) {
  return is_one_of(what.opcode, {"mov", "neg", "abs", "copysign", "selp", "min", "max"});
}

/// A load may, once local memory is kept in registers, and so may much else. This lists what
/// cannot. ptxas hands other stores on to their loads too, but not before it has fused.
bool may_give_product(const ptx::instruction& what) {
  const auto is_integers = [](std::string_view word) {
    return word.ends_with('i') || (word != "sat" && word.find_first_of("su") == 0);
  };
  const bool is_whole = what.opcode == "cvt" && std::ranges::any_of(what.modifiers, is_integers);
  const bool is_from_memory =
      what.opcode == "ld" && (has(what, "global") || has(what, "shared") || has(what, "const"));
  return !is_whole && !is_from_memory && !hands_on(what) &&
         !is_one_of(what.opcode, {"add", "sub", "fma", "tex", "tld4", "suld"});
}

/// The sums that a product may reach. The rest are left alone: a rounding would stop ptxas dropping
/// `+ 0`, and unrolling a loop that counts in floats.
std::vector<const ptx::instruction*> fusable_sums(const ptx::function& code) {
  std::unordered_multimap<std::string_view, const ptx::instruction*> readers;
  std::vector<const ptx::instruction*> pending, sums;
  for (const ptx::instruction& what : code.body) {
    if (may_give_product(what)) pending.push_back(&what);
    if (!ptx::is_loose_sum(what) && !hands_on(what)) continue;
    for (const ptx::operand& one : ptx::sources_of(what)) {
      for (const ptx::term& part : one.terms) readers.emplace(part.name, &what);
    }
  }
  while (!pending.empty()) {
    const ptx::instruction& writer = *pending.back();
    pending.pop_back();
    for (const ptx::term& result : ptx::results_of(writer)) {
      while (const auto reader = readers.extract(result.name))
        (ptx::is_loose_sum(*reader.mapped()) ? sums : pending).push_back(reader.mapped());
    }
  }
  return sums;
}

}  // namespace

spelled_sums spell_out_sums(const ptx::module& file, const ptx::function& code) {
  spelled_sums all;
  if (file.is_debug) return all;
  for (const ptx::fusion& one : ptx::fusions_in(code)) {
    const sum_speller spell(one);
    if (one.product == nullptr) {
      all.texts[one.sum] = spell.apart();
      continue;
    }
    const std::string factors = fmt::format("%tc_factor{}", one.product - code.body.data());
    if (all.texts.try_emplace(one.product, spell.product(factors)).second)
      all.declarations += spell.declaration(factors);
    all.texts[one.sum] = spell.fused(factors);
  }
  for (const ptx::instruction* sum : fusable_sums(code))
    all.texts.try_emplace(sum, sum_speller({sum}).apart());
  return all;
}

}  // namespace texcheck::probe

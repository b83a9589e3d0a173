#include "ptx/options.hpp"

#include <algorithm>
#include <sstream>

#include "ptx/contract.hpp"
#include "ptx/edits.hpp"
#include "ptx/parse.hpp"
#include "ptx/questions.hpp"

namespace texcheck::ptx {
namespace {

/// Of an option that is given twice, the last counts.
bool let_sums_fuse(std::string options) {
  std::ranges::replace(options, '=', ' ');
  std::istringstream words(options);
  std::string fmad = "true", level = "3";
  for (std::string word; words >> word;) {
    if (is_one_of(word, {"-fmad", "--fmad"})) words >> fmad;
    if (word.starts_with("-O")) level = word.substr(2);
    if (is_one_of(word, {"-O", "--opt-level"})) words >> level;
  }
  return fmad != "false" && level != "0";
}

}  // namespace

std::string with_options_applied(std::string text, std::string options) {
  if (let_sums_fuse(std::move(options))) return text;
  const module code = parse(std::move(text));
  edits rounding;
  for (const function& one : code.functions) {
    for (const instruction& what : one.body) {
      if (is_loose_sum(what)) rounding.insert(what.opcode.end(), ".rn");
    }
  }
  return rounding.applied(code.text->c_str());
}

}  // namespace texcheck::ptx

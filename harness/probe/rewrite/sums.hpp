// ptxas chooses which products to fuse into sums. Checks would sway it, and so change the last bit.
// So each sum is spelled out as ptxas is expected to compile it without them.
#pragma once

#include <map>
#include <string>

#include "ptx/module.hpp"

namespace texcheck::probe {

struct spelled_sums {
  /// PTX to stand in the place of some instructions. It may be moved wherever they may.
  std::map<const ptx::instruction*, std::string> texts;
  std::string declarations;  ///< for the top of the function
};

spelled_sums spell_out_sums(const ptx::module& file, const ptx::function& code);

}  // namespace texcheck::probe

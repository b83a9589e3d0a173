#pragma once

#include <string>

#include "probe/compile.hpp"
#include "probe/rewrite/rehearsals.hpp"
#include "probe/rewrite/rewrite.hpp"

namespace texcheck::probe {

/// Some device code that the program is loading, and its rewritten copy.
struct image {
  /// The copy is loaded in its place if it is sure to compute the same, and else beside it.
  [[nodiscard]] bool is_replaced() const { return !rewritten.empty() && !rehearsals; }

  std::string rewritten{};  ///< empty if there is none
  std::string why_not{};
  bool is_vendors = false;
  module_facts facts{};
  std::optional<rehearsal_plans> rehearsals{};
};

/// Takes a wrapper, a fatbin, a cubin or PTX. With a current context, the copy is known to load.
image prepare_image(const void* code, given_options options, site_table& sites, cores with);

}  // namespace texcheck::probe

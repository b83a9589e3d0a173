#pragma once

#include "probe/rewrite/rewrite.hpp"
#include "ptx/edits.hpp"

namespace texcheck::probe {

/// What the functions of one module share as they are rewritten.
struct module_work {
  const ptx::module* file;
  module_facts* facts;
  const rehearsal_plans* rehearsals;  ///< null if the module is to replace the program's
  std::set<std::string_view> variables{};
  /// The sites of each function that takes their numbers from its caller, once it is rewritten.
  std::map<std::string_view, site_table> borrowed{};
  ptx::edits changes{};

  /// Into the list in brackets that follows a function's name.
  void put_first(std::string_view name, const std::string& item);
};

/// Adds the checks to one function, and its sites to `table`. If it `borrows`, they count from a
/// number that its caller passes.
void rewrite_function(module_work& in, const ptx::function& code, site_table& table, bool borrows);

}  // namespace texcheck::probe

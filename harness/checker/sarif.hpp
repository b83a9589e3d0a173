#pragma once

#include <filesystem>
#include <string>

#include "report/record.hpp"

namespace texcheck::checker {

/// SARIF 2.1.0. Paths under the current folder are relative to it.
std::string sarif_of(const report::record& all, std::string_view version);

/// `out.sarif` becomes `out.rank3.sarif` in one process of several that MPI or Slurm started.
std::filesystem::path path_for_this_rank(std::filesystem::path path);

}  // namespace texcheck::checker

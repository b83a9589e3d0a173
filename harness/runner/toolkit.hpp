#pragma once

#include <string>
#include <vector>

namespace texcheck::runner {

/// Those on PATH, and then that of the nvcc which built texcheck.
std::vector<std::string> toolkit_folders();

/// Throws an error that names the conda-forge package which has it.
std::string find_toolkit_program(const std::string& name, const std::string& package,
                                 const std::vector<std::string>& folders = toolkit_folders());

}  // namespace texcheck::runner

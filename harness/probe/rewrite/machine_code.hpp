// Two cubins of one source, held against each other function by function.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace texcheck::probe {

using function_names = std::set<std::string, std::less<>>;

/// The functions of `cubin` that are not the same in `other`, byte for byte.
function_names with_other_instructions(std::string_view cubin, std::string_view other);

/// Those that have other numbers of float additions, multiplications, or fused ones of each sign. A
/// product that just one of the two fuses changes those numbers, and the code's order does not.
/// Guards against denormals are not counted.
function_names with_other_arithmetic(std::string_view cubin, std::string_view other);

}  // namespace texcheck::probe

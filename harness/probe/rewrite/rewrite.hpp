#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "probe/rewrite/rehearsals.hpp"
#include "ptx/module.hpp"
#include "rules/summary.hpp"

namespace texcheck::probe {

struct site_info {
  rules::access_summary summary;  ///< its place has no function
  bool is_doubt = false;  ///< it tells of no access, but only that this line may be about to fault
};

/// By number. 0 is no site.
using site_table = std::vector<site_info>;

/// What the host needs to know of a module that it has rewritten.
struct module_facts {
  std::vector<std::string> variables{};                  ///< in global and constant memory
  std::set<std::string, std::less<>> idle_kernels{};     ///< which touch no memory
  std::map<std::string, std::size_t> sites_by_kernel{};  ///< not counting those of what it calls
  bool has_unlisted_memory = false;  ///< from malloc, or a constant's or a parameter's address
  rules::unseen writes = rules::unseen::nothing;  ///< by instructions that are not watched
};

/// Of a kernel as it was.
struct kernel_size {
  int most_threads = 1024;         ///< in a block. It is to take as many afterwards.
  std::optional<int> registers{};  ///< unless it is to be linked, which fixes its callees' own
};

using kernel_sizes = std::function<kernel_size(const std::string& kernel)>;

bool has_sums_to_spell_out(const ptx::module& file);

/// Each of these texts starts with a line for its version.
std::string unchanged(const ptx::module& file);
/// It computes what `rewrite`'s does, and has no checks.
std::string with_sums_spelled_out(const ptx::module& file);

/// The module's PTX with a check before each access. Adds to `sites` and `facts`. Before it runs,
/// its variable `texcheck_state` must point at a `state`. With `rehearsals`, it writes and prints
/// nothing, but for the kernels that stand in.
std::string rewrite(const ptx::module& file, const kernel_sizes& size_of,
                    const std::optional<rehearsal_plans>& rehearsals, site_table& sites,
                    module_facts& facts);

}  // namespace texcheck::probe

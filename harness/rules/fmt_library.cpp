// The one function of fmt that the rules call. They cannot link fmt's own library, which would
// bring a shared libstdc++ into a user's program, and header-only mode is slow to compile.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace texcheck::rules {

// NOLINTNEXTLINE(misc-use-internal-linkage)
std::string (*keep_vformat)(fmt::string_view, fmt::format_args) = fmt::vformat;

}  // namespace texcheck::rules

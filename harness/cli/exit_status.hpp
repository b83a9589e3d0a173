#pragma once

namespace texcheck::cli {

inline constexpr int exit_success = 0;
inline constexpr int exit_mismatch = 1;
inline constexpr int exit_usage = 2;
inline constexpr int exit_skipped = 77;

}  // namespace texcheck::cli

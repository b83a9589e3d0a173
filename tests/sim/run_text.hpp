#pragma once

#include <cstdint>
#include <string>

namespace texcheck::test {

enum class ending : std::uint8_t { malformed, may_loop, unsupported, faulted, ran, escaped };

/// Runs the kernel `k` of some PTX on a tiny device. Its parameters are a buffer, a texture and a
/// surface. It has `escaped` if it changed the bytes around that device's memory.
ending run_text(const std::string& text);

}  // namespace texcheck::test

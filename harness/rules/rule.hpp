#pragma once

#include <cstdint>

namespace texcheck::rules {

enum class rule : std::uint8_t {
  channel_format,
  array_shape,
  size_limit,
  copy_arguments,
  copy_out_of_bounds,
  pitch_too_small,
  pitch_alignment,
  base_alignment,
  integer_filtering,
  normalized_read,
  descriptor_field,
};

}  // namespace texcheck::rules

// What the model says of a trial.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "conform/inputs.hpp"

namespace texcheck::conform {

std::vector<unsigned char> texels_on_host(const trial& what);

/// `texels` holds trial::bytes(), on the host or on the device.
sampler sampler_for(const trial& what, const unsigned char* texels);
surface surface_for(const trial& what, unsigned char* texels);

/// Calls `use` with a zero of the type that makes an access of `bytes`.
template <class Use>
TEXCHECK_HD void with_access_type(int bytes, Use use) {
  switch (bytes) {
    case 1:
      return use(std::uint8_t{});
    case 2:
      return use(std::uint16_t{});
    case 4:
      return use(std::uint32_t{});
    case 8:
      return use(uint2{});
    default:
      return use(uint4{});
  }
}

TEXCHECK_HD inline void store_texel(const trial& what, unsigned char* texels, std::size_t index) {
  const std::uint32_t bits = texel_bits(what, index);
  const int bytes = what.format.x / 8;
  for (int i = 0; i < bytes; ++i) {
    texels[index * bytes + i] = static_cast<unsigned char>(bits >> 8 * i);
  }
}

TEXCHECK_HD inline void write_model(const surface& model, const trial& what, int index) {
  with_access_type(what.access_bytes, [&]<class T>(T) {
    model.write(written_value(what, index).as<T>(), place_at(what, index));
  });
}

/// The result of a trial that may fault is the error's number.
TEXCHECK_HD inline texel read_model(const surface& model, const trial& what, surface_place place) {
  texel result;
  if (what.group == family::surface_fault) {
    result.bits[0] = model.locate(place, what.access_bytes).fault;
    return result;
  }
  with_access_type(what.access_bytes, [&]<class T>(T) {
    const T value = model.read<T>(place);
    memcpy(result.bits, &value, sizeof value);
  });
  return result;
}

/// The first `count` results, computed on the host.
std::vector<texel> results_on_host(const trial& what, std::size_t count);

/// Access `index` as a call and, if the trial is small enough to build here, the model's reasoning.
std::string explain_access(const trial& what, std::uint64_t index);

/// Trials of up to this many bytes are also run on the host.
inline constexpr std::size_t host_bytes = 1 << 18;

}  // namespace texcheck::conform

// The GPU that each simulated device is: an H100 80GB HBM3.
#pragma once

#include <driver_types.h>

#include <optional>

namespace texcheck::sim {

cudaDeviceProp properties_of(int device);

/// Nothing for an attribute that is not simulated.
std::optional<int> attribute_of(const cudaDeviceProp& properties, cudaDeviceAttr which);

}  // namespace texcheck::sim

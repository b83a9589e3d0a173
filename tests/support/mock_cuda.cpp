// Just enough of the CUDA runtime to test the harness and case.hpp without a GPU.
// MOCK_GPUS lists the devices, separated by commas. A name may end in :old or :exclusive.
#include <cuda_runtime_api.h>

#include <cstdlib>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace {

cudaError_t last_error = cudaSuccess, fault = cudaSuccess;

std::vector<std::string> devices() {
  const char* list = std::getenv("MOCK_GPUS");
  std::istringstream text(list != nullptr ? list : "");
  std::vector<std::string> names;
  for (std::string name; std::getline(text, name, ',');) names.push_back(name);
  return names;
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  *count = static_cast<int>(devices().size());
  return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  const std::string name = devices().at(device);
  *prop = {};
  name.copy(prop->name, sizeof prop->name - 1);
  prop->major = name.ends_with(":old") ? 6 : 9;
  prop->totalGlobalMem = std::size_t{80} << 30;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr /*attr*/, int device) {
  *value = devices().at(device).ends_with(":exclusive") ? cudaComputeModeExclusiveProcess
                                                        : cudaComputeModeDefault;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* driverVersion) {
  *driverVersion = 13000;
  return cudaSuccess;
}

/// Plays a call that is refused.
cudaError_t cudaFree(void* /*devPtr*/) { return last_error = cudaErrorInvalidValue; }

/// Plays a launch whose kernel faults later.
cudaError_t cudaMemset(void* /*devPtr*/, int /*value*/, size_t /*count*/) {
  fault = cudaErrorIllegalAddress;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() { return fault == cudaSuccess ? fault : last_error = fault; }
cudaError_t cudaPeekAtLastError() { return last_error; }
cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

const char* cudaGetErrorName(cudaError_t error) {
  return error == cudaErrorInvalidValue ? "cudaErrorInvalidValue" : "cudaErrorIllegalAddress";
}

#include "probe/stage.hpp"

#include "probe/driver.hpp"
#include "ptx/error.hpp"

namespace texcheck::probe {
namespace {

CUmodule copy_or_null(std::string code) {
  try {
    return load_rewritten(code, cores::all).handle.release();
  } catch (const ptx::error&) {
    return nullptr;
  }
}

}  // namespace

std::string unrehearsed_since(const std::string& obstacle) {
  return "checks might change the last bit of its module's results, and it cannot be rehearsed, "
         "since " +
         obstacle;
}

stage::stage(const image& code, CUmodule own) : own_(own), copy_(copy_or_null(code.rewritten)) {}

CUfunction stage::kernel_named(const std::string& symbol, unsigned shared_bytes) const {
  CUfunction found = nullptr;
  if (copy_ == nullptr ||
      DRIVER(cuModuleGetFunction)(&found, copy_, symbol.c_str()) != CUDA_SUCCESS)
    return nullptr;
  DRIVER(cuFuncSetAttribute)(found, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                             static_cast<int>(shared_bytes));
  return found;
}

void stage::follow_variables(const rehearsal_plan& of, CUstream stream) const {
  for (const std::string& name : of.variables) {
    CUdeviceptr from = 0, to = 0;
    std::size_t bytes = 0;
    // A linker may have dropped it.
    if (DRIVER(cuModuleGetGlobal)(&from, &bytes, own_, name.c_str()) == CUDA_SUCCESS &&
        DRIVER(cuModuleGetGlobal)(&to, &bytes, copy_, name.c_str()) == CUDA_SUCCESS) {
      MUST(cuMemcpyDtoDAsync, to, from, bytes, stream);
    }
  }
}

}  // namespace texcheck::probe

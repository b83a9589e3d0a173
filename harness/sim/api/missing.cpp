#include "sim/api/missing.hpp"

#include <algorithm>

#include "sim/api/call.hpp"

using namespace texcheck;
using namespace texcheck::sim;

namespace {

const error_text& text_of(cudaError_t error) {
  const std::span<const error_text> all = error_texts();
  return *std::ranges::find(all.first(all.size() - 1), static_cast<int>(error), &error_text::code);
}

}  // namespace

void sim::missing(const char* function) {
  const std::string name = function;
  const bool per_thread = name.ends_with("_ptsz") || name.ends_with("_ptds");
  report::halt_process(
      {per_thread ? name + " is not simulated: build without --default-stream per-thread, and name "
                           "cudaStreamPerThread where it is needed"
                  : name + " is not simulated: run this program on a GPU",
       report::place_of(report::take_backtrace())});
}

const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).description; }

// A case, written with case.hpp, that behaves as its argument says.
#include <texcheck/case.hpp>

#include <string_view>

int main(int /*argc*/, char** argv) {
  const std::string_view plan = argv[1];
  if (plan == "skip") texcheck::skip("needs two GPUs");
  if (plan == "unchecked") return texcheck::finish();
  texcheck::expect("row", {0, 1, plan == "wrong" ? 7.5f : 2.0f}, texcheck::numbered(3), 2);
  if (plan == "refused") CUDA_CHECK(cudaFree(nullptr));
  if (plan == "ignored") cudaFree(nullptr);
  if (plan == "fault") CUDA_CHECK(cudaMemset(nullptr, 0, 1));
  if (plan == "crash") std::abort();
  if (plan == "short") texcheck::expect("row", {0, 1}, texcheck::numbered(3));
  if (plan == "miscount") texcheck::expect("count", 2, 3);
  return texcheck::finish();
}

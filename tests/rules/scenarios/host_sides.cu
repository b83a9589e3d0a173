// Copies that leave their block of the host's memory.
#include <algorithm>
#include <array>
#include <thread>

#include "scenario.cuh"

using namespace scenario;

namespace {

constexpr auto up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;
constexpr std::size_t side = 16, row = side * sizeof(float);

/// A copy that runs off one of them meets the others, and so does not crash.
using separate_rows = std::array<std::vector<float>, side>;

separate_rows allocated_one_by_one() {
  separate_rows all;
  for (auto& one : all) one.resize(side);
  return all;
}

void upload(const void* from) { cudaMemcpy2DToArray(array(), 0, 0, from, row, row, side, up); }

void upload_each(const float* const* rows) {
  cudaArray_t to = array();
  for (std::size_t y = 0; y < side; ++y) cudaMemcpy2DToArray(to, 0, y, rows[y], row, row, 1, up);
}

}  // namespace

SCENARIO("copy-out-of-bounds/host/first-of-separate-rows") {
  const separate_rows rows = allocated_one_by_one();
  upload(broken ? rows[0].data() : host());
}
SCENARIO("copy-out-of-bounds/host/table-on-the-heap") {
  const separate_rows rows = allocated_one_by_one();
  std::vector<const float*> table(side);
  for (std::size_t y = 0; y < side; ++y) table[y] = rows[y].data();
  broken ? upload(static_cast<void*>(table.data())) : upload_each(table.data());
}
SCENARIO("copy-out-of-bounds/host/table-on-the-stack") {
  const separate_rows rows = allocated_one_by_one();
  std::array<const float*, side * side> table{};
  for (std::size_t y = 0; y < side; ++y) table[y] = rows[y].data();
  broken ? upload(static_cast<void*>(table.data())) : upload_each(table.data());
}
SCENARIO("copy-out-of-bounds/host/table-over-one-block") {
  static const float* table[side * side];
  for (std::size_t y = 0; y < side; ++y) table[y] = static_cast<float*>(host()) + y * side;
  upload(broken ? static_cast<void*>(table) : static_cast<const void*>(table[0]));
}
SCENARIO("copy-out-of-bounds/host/buffer-in-elements") {
  const std::vector<char> bytes(side * (broken ? side : row));
  cudaMemcpy(memory(), bytes.data(), side * row, up);
}
SCENARIO("copy-out-of-bounds/host/from-another-thread") {
  const std::vector<float> texels(side * (broken ? side - 1 : side));
  cudaArray_t to = array();
  std::thread([&] { cudaMemcpy2DToArray(to, 0, 0, texels.data(), row, row, side, up); }).join();
}
SCENARIO("copy-out-of-bounds/host/crashes-in-the-copy", needs::own_process) {
  constexpr std::size_t more_than_the_heap = 64 << 20;
  const std::vector<char> bytes(broken ? row : more_than_the_heap);
  cudaMemcpy(memory(more_than_the_heap), bytes.data(), more_than_the_heap, up);
}

SCENARIO("idiom/data-that-looks-like-a-heap") {
  const std::vector<std::uint64_t> headers(1024, 33);
  upload(headers.data() + (broken ? 2 : 4));
}
SCENARIO("idiom/a-pitch-that-steps-from-block-to-block") {
  const separate_rows rows = allocated_one_by_one();
  const auto [low, high] = std::minmax({rows[0].data(), rows[1].data()});
  cudaMemcpy2DToArray(array(), 0, 0, low, (high - low) * sizeof(float), row, 2, up);
}
SCENARIO("idiom/a-table-of-device-pointers") {
  char* objects = memory<char>();
  char* table[side * row / sizeof(char*)];
  for (std::size_t i = 0; char*& one : table) one = objects + row * i++;
  cudaMemcpy2D(memory(), row, static_cast<void*>(table), row, row, side, up);
}
SCENARIO("idiom/a-buffer-that-once-held-a-table") {
  std::vector<const float*> on_the_heap(side * side);
  std::array<const float*, side * side> on_the_stack{};
  const float** reused = broken ? on_the_stack.data() : on_the_heap.data();
  for (std::size_t y = 0; y < side; ++y) reused[y] = static_cast<float*>(host()) + y * side;
  cudaMemcpy2DFromArray(static_cast<void*>(reused), row, array(), 0, 0, row, side, down);
}
SCENARIO("idiom/a-table-of-pointers-that-the-host-cannot-follow") {
  char* table[side * row / sizeof(char*)];
  char* objects = memory<char>();
  for (char*& one : table)
    one = objects + (4096 + 16 - reinterpret_cast<std::size_t>(objects) % 4096);
  cudaMemcpy2D(memory(), row, static_cast<void*>(table), row, row, side, up);
}

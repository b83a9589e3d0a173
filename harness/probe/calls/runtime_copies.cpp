// The runtime refuses many copies by itself, and hides their units from the driver.
#include "probe/calls/copies.hpp"

namespace texcheck::probe {
namespace {

using end = rules::copy_end;

void flat(const call& c, const auto& p) {
  follow(c, {end(p.dst).in(c.all), end(p.src).in(c.all), {p.count, 1, 1}, 1, p.kind},
         stream_among(p));
}

void rows(const call& c, const auto& p, end to, end from) {
  follow(c, {to.in(c.all), from.in(c.all), {p.width, p.height, 1}, 2, p.kind}, stream_among(p));
}

void along_rows(const call& c, const auto& p, end to, end from) {
  for (const rules::copy_request& part :
       rules::copies_along_rows(to.in(c.all), from.in(c.all), p.count, p.kind))
    follow(c, part, stream_among(p));
}

void fill(const call& c, const auto& p, cudaPitchedPtr to, cudaExtent extent, int dimensions) {
  follow(c, {rules::pointer_side(c.all, to.ptr, to.pitch, to.ysize), {}, extent, dimensions},
         stream_among(p));
}

}  // namespace

void add_runtime_copy_hooks(hook_table& table) {
  hook_table copies;
#define CUDA_BOTH(name) CUDA(name, 3020), CUDA(name##Async, 3020)
  copies.after([](const call& c, const auto& p) { flat(c, p); }, CUDA_BOTH(cudaMemcpy));
  copies.after(
      [](const call& c, const auto& p) { rows(c, p, {p.dst, p.dpitch}, {p.src, p.spitch}); },
      CUDA_BOTH(cudaMemcpy2D));
  copies.after([](const call& c,
                  const auto& p) { rows(c, p, {p.dst, p.wOffset, p.hOffset}, {p.src, p.spitch}); },
               CUDA_BOTH(cudaMemcpy2DToArray));
  copies.after([](const call& c,
                  const auto& p) { rows(c, p, {p.dst, p.dpitch}, {p.src, p.wOffset, p.hOffset}); },
               CUDA_BOTH(cudaMemcpy2DFromArray));
  copies.after(
      [](const call& c, const auto& p) {
        rows(c, p, {p.dst, p.wOffsetDst, p.hOffsetDst}, {p.src, p.wOffsetSrc, p.hOffsetSrc});
      },
      CUDA(cudaMemcpy2DArrayToArray, 3020));
  copies.after([](const call& c,
                  const auto& p) { along_rows(c, p, {p.dst, p.wOffset, p.hOffset}, {p.src}); },
               CUDA_BOTH(cudaMemcpyToArray));
  copies.after([](const call& c,
                  const auto& p) { along_rows(c, p, {p.dst}, {p.src, p.wOffset, p.hOffset}); },
               CUDA_BOTH(cudaMemcpyFromArray));
  copies.after(
      [](const call& c, const auto& p) {
        along_rows(c, p, {p.dst, p.wOffsetDst, p.hOffsetDst}, {p.src, p.wOffsetSrc, p.hOffsetSrc});
      },
      CUDA(cudaMemcpyArrayToArray, 3020));
  copies.after(
      [](const call& c, const auto& p) {
        if (p.p != nullptr) follow(c, rules::copy_of(c.all, *p.p), stream_among(p));
      },
      CUDA_BOTH(cudaMemcpy3D));
  add_copies(table, std::move(copies));

  table.after(
      [](const call& c, const auto& p) { fill(c, p, {p.devPtr, 0, 0, 0}, {p.count, 1, 1}, 1); },
      CUDA_BOTH(cudaMemset));
  table.after(
      [](const call& c, const auto& p) {
        fill(c, p, {p.devPtr, p.pitch, 0, 0}, {p.width, p.height, 1}, 2);
      },
      CUDA_BOTH(cudaMemset2D));
  table.after([](const call& c, const auto& p) { fill(c, p, p.pitchedDevPtr, p.extent, 3); },
              CUDA_BOTH(cudaMemset3D));
}

}  // namespace texcheck::probe

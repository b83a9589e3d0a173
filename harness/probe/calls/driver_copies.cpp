#include "probe/calls/copies.hpp"

namespace texcheck::probe {
namespace {

using end = rules::copy_end;

end at(CUdeviceptr address) { return {pointer_to(address)}; }
end at(CUarray array, std::size_t x) { return {reinterpret_cast<cudaArray_const_t>(array), x, 0}; }

void flat(const call& c, const auto& p, end to, end from) {
  follow(c, {to.in(c.all), from.in(c.all), {p.ByteCount, 1, 1}, 1}, stream_among(p));
}

rules::copy_side side_of(const call& c, CUmemorytype type, const void* host, CUdeviceptr device,
                         CUarray array, std::size_t pitch, std::size_t rows, cudaPos position) {
  rules::copy_side side =
      type == CU_MEMORYTYPE_ARRAY
          ? at(array, 0).in(c.all)
          : rules::pointer_side(c.all, type == CU_MEMORYTYPE_HOST ? host : pointer_to(device),
                                pitch, rows);
  side.at = position;
  return side;
}

/// The driver counts every x and width in bytes.
rules::copy_request box_of(const call& c, const auto& d) {
  const auto side = [&](CUmemorytype type, const void* host, CUdeviceptr device, CUarray array,
                        std::size_t pitch, std::size_t rows, cudaPos position) {
    return side_of(c, type, host, device, array, pitch != 0 ? pitch : position.x + d.WidthInBytes,
                   rows != 0 ? rows : position.y + d.Height, position);
  };
  return {side(d.dstMemoryType, d.dstHost, d.dstDevice, d.dstArray, d.dstPitch, d.dstHeight,
               {d.dstXInBytes, d.dstY, d.dstZ}),
          side(d.srcMemoryType, d.srcHost, d.srcDevice, d.srcArray, d.srcPitch, d.srcHeight,
               {d.srcXInBytes, d.srcY, d.srcZ}),
          {d.WidthInBytes, d.Height, d.Depth},
          3};
}

rules::copy_request rows_of(const call& c, const CUDA_MEMCPY2D& d) {
  return {side_of(c, d.dstMemoryType, d.dstHost, d.dstDevice, d.dstArray, d.dstPitch, 0,
                  {d.dstXInBytes, d.dstY, 0}),
          side_of(c, d.srcMemoryType, d.srcHost, d.srcDevice, d.srcArray, d.srcPitch, 0,
                  {d.srcXInBytes, d.srcY, 0}),
          {d.WidthInBytes, d.Height, 1},
          2};
}

constexpr std::size_t bytes_of_value(const auto& p) {
  if constexpr (requires { p.uc; }) return 1;
  return requires { p.us; } ? 2 : 4;
}

}  // namespace

void add_driver_copy_hooks(hook_table& table) {
  hook_table copies;
#define CU_BOTH(name) CU(name##_v2), CU(name##Async_v2)
  copies.after([](const call& c, const auto& p) { flat(c, p, at(p.dst), at(p.src)); }, CU(cuMemcpy),
               CU(cuMemcpyAsync));
  copies.after([](const call& c, const auto& p) { flat(c, p, at(p.dstDevice), {p.srcHost}); },
               CU_BOTH(cuMemcpyHtoD));
  copies.after([](const call& c, const auto& p) { flat(c, p, {p.dstHost}, at(p.srcDevice)); },
               CU_BOTH(cuMemcpyDtoH));
  copies.after([](const call& c, const auto& p) { flat(c, p, at(p.dstDevice), at(p.srcDevice)); },
               CU_BOTH(cuMemcpyDtoD), CU(cuMemcpyPeerAsync));
  copies.after(
      [](const call& c, const auto& p) { flat(c, p, at(p.dstArray, p.dstOffset), {p.srcHost}); },
      CU_BOTH(cuMemcpyHtoA));
  copies.after(
      [](const call& c, const auto& p) { flat(c, p, {p.dstHost}, at(p.srcArray, p.srcOffset)); },
      CU_BOTH(cuMemcpyAtoH));
  copies.after(
      [](const call& c, const auto& p) {
        if (p.pCopy != nullptr) follow(c, rows_of(c, *p.pCopy), stream_among(p));
      },
      CU_BOTH(cuMemcpy2D), CU(cuMemcpy2DUnaligned_v2));
  copies.after(
      [](const call& c, const auto& p) {
        if (p.pCopy != nullptr) follow(c, box_of(c, *p.pCopy), stream_among(p));
      },
      CU_BOTH(cuMemcpy3D), CU(cuMemcpy3DPeerAsync));
  add_copies(table, std::move(copies));

#define EACH(name)                                                                       \
  CU(name##8_v2), CU(name##16_v2), CU(name##32_v2), CU(name##8Async), CU(name##16Async), \
      CU(name##32Async)
  table.after(
      [](const call& c, const auto& p) {
        follow(c, {at(p.dstDevice).in(c.all), {}, {p.N * bytes_of_value(p), 1, 1}, 1},
               stream_among(p));
      },
      EACH(cuMemsetD));
  table.after(
      [](const call& c, const auto& p) {
        follow(c,
               {end(pointer_to(p.dstDevice), p.dstPitch).in(c.all),
                {},
                {p.Width * bytes_of_value(p), p.Height, 1},
                2},
               stream_among(p));
      },
      EACH(cuMemsetD2D));
}

}  // namespace texcheck::probe

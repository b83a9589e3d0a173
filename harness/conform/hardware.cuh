// The GPU's own answer to a request, and its own surface accesses.
#pragma once

#include <texcheck/sampler/request.hpp>
#include <texcheck/surface.hpp>

namespace texcheck::conform {

/// Four floats carry any format's bits: the instruction is the same for every result type.
__device__ inline float4 fetch_plain(cudaTextureObject_t t, const request& r) {
  const auto [x, y, z] = r.at;
  switch (r.shape) {
    case geometry::linear:
      return tex1Dfetch<float4>(t, r.index);
    case geometry::array1d:
      return tex1D<float4>(t, x);
    case geometry::array3d:
      return tex3D<float4>(t, x, y, z);
    case geometry::layered1d:
      return tex1DLayered<float4>(t, x, r.index);
    case geometry::layered2d:
      return tex2DLayered<float4>(t, x, y, r.index);
    case geometry::cubemap:
      return texCubemap<float4>(t, x, y, z);
    case geometry::layered_cubemap:
      return texCubemapLayered<float4>(t, x, y, z, r.index);
    default:
      return tex2D<float4>(t, x, y);
  }
}

__device__ inline float4 fetch_by_level(cudaTextureObject_t t, const request& r) {
  const auto [x, y, z] = r.at;
  switch (r.shape) {
    case geometry::array1d:
      return tex1DLod<float4>(t, x, r.level);
    case geometry::array3d:
      return tex3DLod<float4>(t, x, y, z, r.level);
    case geometry::layered1d:
      return tex1DLayeredLod<float4>(t, x, r.index, r.level);
    case geometry::layered2d:
      return tex2DLayeredLod<float4>(t, x, y, r.index, r.level);
    case geometry::cubemap:
      return texCubemapLod<float4>(t, x, y, z, r.level);
    case geometry::layered_cubemap:
      return texCubemapLayeredLod<float4>(t, x, y, z, r.index, r.level);
    default:
      return tex2DLod<float4>(t, x, y, r.level);
  }
}

__device__ inline float4 fetch_by_gradient(cudaTextureObject_t t, const request& r) {
  const auto [x, y, z] = r.at;
  const float2 dx2{r.dx.x, r.dx.y}, dy2{r.dy.x, r.dy.y};
  const float4 dx4{r.dx.x, r.dx.y, r.dx.z, 0}, dy4{r.dy.x, r.dy.y, r.dy.z, 0};
  switch (r.shape) {
    case geometry::array1d:
      return tex1DGrad<float4>(t, x, r.dx.x, r.dy.x);
    case geometry::array3d:
      return tex3DGrad<float4>(t, x, y, z, dx4, dy4);
    case geometry::layered1d:
      return tex1DLayeredGrad<float4>(t, x, r.index, r.dx.x, r.dy.x);
    case geometry::layered2d:
      return tex2DLayeredGrad<float4>(t, x, y, r.index, dx2, dy2);
    case geometry::cubemap:
      return texCubemapGrad<float4>(t, x, y, z, dx4, dy4);
    case geometry::layered_cubemap:
      return texCubemapLayeredGrad<float4>(t, x, y, z, r.index, dx4, dy4);
    default:
      return tex2DGrad<float4>(t, x, y, dx2, dy2);
  }
}

__device__ inline texel fetch_hardware(cudaTextureObject_t t, const request& r) {
  using detail::bit_cast;
  switch (r.form) {
    case request::kind::lod:
      return bit_cast<texel>(fetch_by_level(t, r));
    case request::kind::gradient:
      return bit_cast<texel>(fetch_by_gradient(t, r));
    case request::kind::gather:
      return bit_cast<texel>(tex2Dgather<float4>(t, r.at.x, r.at.y, r.component));
    default:
      return bit_cast<texel>(fetch_plain(t, r));
  }
}

template <class T>
__device__ T read_hardware(cudaSurfaceObject_t s, geometry shape, surface_place place) {
  const auto [x, y, z, mode] = place;
  switch (shape) {
    case geometry::array1d:
      return surf1Dread<T>(s, x, mode);
    case geometry::array3d:
      return surf3Dread<T>(s, x, y, z, mode);
    case geometry::layered1d:
      return surf1DLayeredread<T>(s, x, z, mode);
    case geometry::layered2d:
      return surf2DLayeredread<T>(s, x, y, z, mode);
    case geometry::cubemap:
      return surfCubemapread<T>(s, x, y, z, mode);
    case geometry::layered_cubemap:
      return surfCubemapLayeredread<T>(s, x, y, z, mode);
    default:
      return surf2Dread<T>(s, x, y, mode);
  }
}

template <class T>
__device__ void write_hardware(T value, cudaSurfaceObject_t s, geometry shape,
                               surface_place place) {
  const auto [x, y, z, mode] = place;
  switch (shape) {
    case geometry::array1d:
      return surf1Dwrite(value, s, x, mode);
    case geometry::array3d:
      return surf3Dwrite(value, s, x, y, z, mode);
    case geometry::layered1d:
      return surf1DLayeredwrite(value, s, x, z, mode);
    case geometry::layered2d:
      return surf2DLayeredwrite(value, s, x, y, z, mode);
    case geometry::cubemap:
      return surfCubemapwrite(value, s, x, y, z, mode);
    case geometry::layered_cubemap:
      return surfCubemapLayeredwrite(value, s, x, y, z, mode);
    default:
      return surf2Dwrite(value, s, x, y, mode);
  }
}

}  // namespace texcheck::conform

// A model of surface reads and writes. They move bytes and convert nothing.
#pragma once

#include "sampler/image.hpp"

namespace texcheck {

/// The arguments of any surface function after its handle. Those that it lacks are ignored.
struct surface_place {
  int x_bytes = 0, y = 0;
  int z = 0;  ///< z, the layer, the face, or 6 * layer + face
  cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap;
};

/// What an access does: it faults, or reaches `offset` in the packed texels, or reaches nothing.
struct surface_access {
  cudaError_t fault = cudaSuccess;
  bool hits = false;
  std::size_t offset = 0;
};

/// Stands for a surface object. Construct it on the host. It may then be copied, to a kernel too.
class surface {
 public:
  /// With the format, extent and flags of cudaMalloc3DArray. It does not copy the texels.
  surface(void* texels, const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags = 0)
      : bytes_(static_cast<unsigned char*>(texels)),
        layout_(image::array(texels, format, extent, flags)) {}

  /// Never throws for a fault, so that a caller can ask whether there would be one.
  [[nodiscard]] TEXCHECK_HD surface_access locate(surface_place place, int access_bytes) const {
    detail::refuse_if(
        access_bytes < 1 || access_bytes > 16 || (access_bytes & (access_bytes - 1)) != 0,
        "a surface access is of 1, 2, 4, 8 or 16 bytes");
    const bool aligned = (place.x_bytes & (access_bytes - 1)) == 0;
    place.x_bytes &= -access_bytes;
    const geometry shape = layout_.shape();
    const dimensions size = layout_.size();
    if (shape == geometry::array1d || shape == geometry::layered1d) place.y = 0;
    if (shape < geometry::array3d) place.z = 0;
    // A layer or a face is a 16-bit unsigned number, and its upper bits are lost.
    if (shape > geometry::array3d) place.z &= 0xffff;

    // Only a whole access counts as inside the row.
    const int last_x =
        (static_cast<int>(layout_.view().row_bytes) / access_bytes - 1) * access_bytes;
    // Not `within(x, 0, last) == x`, which ptxas 13.0 miscompiles for compute capability 9.0.
    const bool inside = (place.x_bytes | place.y | place.z) >= 0 && place.x_bytes <= last_x &&
                        place.y < size.height && place.z < size.depth;
    if (!inside && place.mode == cudaBoundaryModeTrap) return {cudaErrorIllegalAddress};
    if (!aligned) return {cudaErrorMisalignedAddress};
    if (!inside && (place.mode == cudaBoundaryModeZero || last_x < 0)) return {};
    const unsigned char* row = layout_.view().at({0, detail::within(place.y, 0, size.height - 1),
                                                  detail::within(place.z, 0, size.depth - 1)});
    const int x = detail::within(place.x_bytes, 0, last_x);
    return {cudaSuccess, true, static_cast<std::size_t>(row - bytes_) + x};
  }

  /// An access that would fault is refused, with the error that the GPU would give.
  template <class T>
  [[nodiscard]] TEXCHECK_HD T read(surface_place place) const {
    T value{};
    if (const unsigned char* source = reach(place, sizeof(T))) memcpy(&value, source, sizeof(T));
    return value;
  }

  template <class T>
  TEXCHECK_HD void write(const T& value, surface_place place) const {
    if (unsigned char* target = reach(place, sizeof(T))) memcpy(target, &value, sizeof(T));
  }

 private:
  [[nodiscard]] TEXCHECK_HD unsigned char* reach(surface_place place, int access_bytes) const {
    const surface_access access = locate(place, access_bytes);
    detail::refuse_if(access.fault == cudaErrorMisalignedAddress,
                      "cudaErrorMisalignedAddress: a surface's x counts bytes, and must be a "
                      "multiple of the access size");
    detail::refuse_if(access.fault != cudaSuccess,
                      "cudaErrorIllegalAddress: outside the surface, in cudaBoundaryModeTrap");
    return access.hits ? bytes_ + access.offset : nullptr;
  }

  unsigned char* bytes_;
  image layout_;
};

}  // namespace texcheck

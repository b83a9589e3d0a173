#include "rules/calls/copy.hpp"

#include <fmt/format.h>

#include <array>

#include "rules/calls/objection.hpp"

namespace texcheck::rules {
namespace {

copy_side side_of(const inventory& known, const char* role, cudaArray_const_t array,
                  const cudaPitchedPtr& pointer, cudaPos at) {
  if ((array == nullptr) == (pointer.ptr == nullptr)) {
    throw objection(
        rule::copy_arguments,
        fmt::format("{0}Array and {0}Ptr are both {1}", role, array == nullptr ? "null" : "set"),
        "start from `cudaMemcpy3DParms copy{};` and set one of the two on each side");
  }
  copy_side side = array != nullptr
                       ? array_side(known, array, 0, 0)
                       : pointer_side(known, pointer.ptr, pointer.pitch, pointer.ysize);
  side.at = at;
  if (side.array) side.at.x = product(at.x, texel_bytes(side.array->format));
  return side;
}

std::size_t left_in_row(const copy_side& side, std::size_t bytes) {
  return side.array ? std::min(bytes, side.pitch - side.at.x) : bytes;
}

/// One side of a copy that is being vetted.
class side_check {
 public:
  side_check(const copy_request& copy, const copy_side& side, const char* role, bool on_device)
      : copy_(&copy), side_(&side), role_(role), on_device_(on_device) {}

  void pitch(const cudaDeviceProp& device) const {
    const auto [width, height, depth] = copy_->extent;
    if (side_->array || (height == 1 && depth == 1)) return;
    const cudaError_t status = copy_->from ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue;
    if (side_->pitch < width) {
      throw objection(rule::pitch_too_small,
                      fmt::format("the {} pitch is {} bytes, and each row copied is {}", role_,
                                  side_->pitch, width),
                      fmt::format("a pitch counts bytes: for packed rows it is {}", width), status);
    }
    if (depth > 1 && side_->rows < height) {
      throw objection(rule::pitch_too_small,
                      fmt::format("the {} has a ysize of {} rows, and each slice copied is {}",
                                  role_, side_->rows, height),
                      "ysize is the number of rows in a slice of the whole allocation", status);
    }
    if (side_->pitch > device.memPitch) {
      throw objection(rule::size_limit,
                      fmt::format("the {} pitch is {} bytes, and memPitch allows {}", role_,
                                  side_->pitch, device.memPitch),
                      "copy the rows one at a time");
    }
  }

  void within_array() const {
    if (!side_->array) return;
    const array_request& array = *side_->array;
    const std::size_t texel = texel_bytes(array.format);
    if (side_->at.x % texel != 0) {
      throw objection(
          rule::copy_arguments,
          fmt::format("the {} offset of {} bytes is not a whole number of {} texels", role_,
                      side_->at.x, type_name(array.format)),
          fmt::format("this offset counts bytes: pass {}", product(side_->at.x, texel)));
    }
    const std::size_t unit = copy_->dimensions == 3 ? texel : 1;
    const std::array at{side_->at.x / unit, side_->at.y, side_->at.z};
    const std::array count{copy_->extent.width / unit, copy_->extent.height, copy_->extent.depth};
    const std::array size{array.row_bytes() / unit, array.rows(), array.slices()};
    for (int axis = 0; axis < 3; ++axis) {
      if (sum(at[axis], count[axis]) <= size[axis]) continue;
      const char* units =
          std::array{copy_->dimensions == 3 ? "elements" : "bytes", "rows", "slices"}[axis];
      throw objection(
          rule::copy_out_of_bounds,
          fmt::format("the copy takes {} {} from position {}, and the {} array ({}) has {}",
                      count[axis], units, at[axis], role_, array.text(), size[axis]),
          fix_for(axis, at[axis], count[axis], size[axis], unit));
    }
  }

  void within_memory() const {
    if (side_->array) return;
    const buffer& memory = side_->memory;
    if (!memory.is_cudas()) {
      if (side_->is_arrays_handle) {
        throw objection(rule::array_as_pointer,
                        fmt::format("the {} is a cudaArray_t, passed as a pointer", role_),
                        "use cudaMemcpy2DToArray, cudaMemcpy2DFromArray or cudaMemcpy3D");
      }
      if (!on_device_ && side_->base != 0 && memory.is == buffer::kind::pageable) return;
      throw objection(
          rule::copy_arguments,
          fmt::format("the {} {}", role_,
                      side_->base == 0 ? "is a null pointer"
                                       : "must be memory that the GPU can reach, and is not"),
          "check the order of the pointers, the direction, and that neither was freed");
    }
    const std::size_t needed = sum(side_->start(), side_->span(copy_->extent));
    const std::size_t there = memory.bytes_from(side_->base);
    if (needed <= there) return;
    throw objection(
        rule::copy_out_of_bounds,
        fmt::format("the copy needs {} bytes from the {} pointer on, and its allocation has {}",
                    needed, role_, there),
        "linear memory is allocated and copied in bytes: check both widths, and the pitch");
  }

 private:
  [[nodiscard]] std::string fix_for(int axis, std::size_t at, std::size_t count, std::size_t size,
                                    std::size_t unit) const {
    if (axis == 0 && unit > 1 && count % unit == 0 && sum(at, count / unit) <= size) {
      return fmt::format("with an array on either side the width counts elements: pass {}",
                         count / unit);
    }
    if (axis == 0 && unit > 1 && at % unit == 0 && sum(at / unit, count) <= size) {
      return fmt::format("a position in an array counts elements: pass {}", at / unit);
    }
    if (axis == 1 && copy_->dimensions < 3 && side_->array && side_->array->slices() > 1) {
      return "this call reaches the first layer alone: use cudaMemcpy3D";
    }
    return fmt::format("at most {} fit from that position", size - std::min(at, size));
  }

  const copy_request* copy_;
  const copy_side* side_;
  const char* role_;
  bool on_device_;
};

}  // namespace

std::size_t copy_side::start() const {
  return sum(product(sum(product(at.z, rows), at.y), pitch), at.x);
}

std::size_t copy_side::span(const cudaExtent& extent) const {
  return sum(product(sum(product(extent.depth - 1, rows), extent.height - 1), pitch), extent.width);
}

copy_side pointer_side(const inventory& known, const void* pointer, std::size_t pitch,
                       std::size_t rows) {
  return {address_of(pointer),
          {},
          known.buffer_at(address_of(pointer)),
          pitch,
          rows,
          {},
          known.array_named(address_of(pointer)) != nullptr};
}

copy_side array_side(const inventory& known, cudaArray_const_t array, std::size_t x_bytes,
                     std::size_t y) {
  const array_request* found = known.array_named(address_of(array));
  if (found == nullptr || found->levels != 0) {
    throw objection(rule::copy_arguments, "the cudaArray_t is null, freed or something else",
                    "pass an array, or one level from cudaGetMipmappedArrayLevel",
                    cudaErrorInvalidResourceHandle);
  }
  return {address_of(array), *found, {}, found->row_bytes(), found->rows(), {x_bytes, y, 0}};
}

copy_request copy_of(const inventory& known, const cudaMemcpy3DParms& parameters) {
  const copy_side from =
      side_of(known, "src", parameters.srcArray, parameters.srcPtr, parameters.srcPos);
  const copy_side to =
      side_of(known, "dst", parameters.dstArray, parameters.dstPtr, parameters.dstPos);
  const cudaExtent& extent = parameters.extent;
  const std::size_t from_unit = from.array ? texel_bytes(from.array->format) : 1;
  const std::size_t to_unit = to.array ? texel_bytes(to.array->format) : 1;
  if (from.array && to.array && from_unit != to_unit) {
    throw objection(rule::copy_arguments,
                    fmt::format("the source's texels are {} bytes, and the destination's {}",
                                from_unit, to_unit),
                    "a copy converts nothing: use a kernel, or arrays of one format");
  }
  return {to,
          from,
          {product(extent.width, std::max(from_unit, to_unit)), extent.height, extent.depth},
          3,
          parameters.kind};
}

std::vector<copy_request> copies_along_rows(copy_side to, copy_side from, std::size_t bytes,
                                            cudaMemcpyKind kind) {
  for (const copy_side& side : {from, to}) {
    const bool fits = side.at.x < side.pitch && sum(side.start(), bytes) <= side.pitch * side.rows;
    if (!side.array || fits || bytes == 0) continue;
    throw objection(
        rule::copy_out_of_bounds,
        fmt::format("the copy takes {} bytes from byte {}, and a layer of the array ({}) has {}",
                    bytes, side.start(), side.array->text(), side.pitch * side.rows),
        "this call reaches the first layer alone: use cudaMemcpy3D");
  }
  std::vector<copy_request> parts;
  while (bytes > 0) {
    const std::size_t width = left_in_row(to, left_in_row(from, bytes));
    const bool whole_rows =
        (!to.array || width == to.pitch) && (!from.array || width == from.pitch);
    const std::size_t height = whole_rows ? bytes / width : 1;
    for (copy_side* side : {&to, &from}) {
      if (!side->array) side->pitch = width;
    }
    parts.push_back({to, from, {width, height, 1}, 1, kind});
    for (copy_side* side : {&to, &from}) {
      const std::size_t next = side->start() + width * height;
      side->at =
          side->array ? cudaPos{next % side->pitch, next / side->pitch, 0} : cudaPos{next, 0, 0};
    }
    bytes -= width * height;
  }
  return parts;
}

void vet(const copy_request& copy, const cudaDeviceProp& device) {
  if (copy.is_empty()) return;
  const auto kind = static_cast<unsigned>(copy.kind);
  const bool from_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice;
  const bool to_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost;
  const bool array_on_host =
      (copy.to.array && to_host) || (copy.from && copy.from->array && from_host);
  // A 3D copy mends a direction that would put an array on the host.
  if (kind > cudaMemcpyDefault || (array_on_host && copy.dimensions < 3)) {
    throw objection(
        rule::copy_arguments,
        fmt::format("the direction is {}, which {}", kind,
                    array_on_host ? "puts an array on the host" : "is no cudaMemcpyKind"),
        "pass cudaMemcpyDefault", cudaErrorInvalidMemcpyDirection);
  }
  const bool stated = kind != cudaMemcpyDefault;
  std::vector<side_check> sides;
  if (copy.from) sides.emplace_back(copy, *copy.from, "source", stated && !from_host);
  sides.emplace_back(copy, copy.to, "destination", !copy.from || (stated && !to_host));
  // A 3D copy that is too wide for both its array and its pitch is refused for the array.
  for (const side_check& side : sides) {
    if (copy.dimensions == 3) side.within_array();
  }
  for (const side_check& side : sides) side.pitch(device);
  for (const side_check& side : sides) {
    side.within_array();
    side.within_memory();
  }
}

}  // namespace texcheck::rules

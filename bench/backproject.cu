// Cone-beam backprojection, as a kernel and as the same loop in plain C++ over the sampler, on all
// cores. Its arguments are the volume's side and the number of views.
#include <texcheck/case.hpp>
#include <texcheck/sampler.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <random>
#include <thread>

namespace {

struct scan {
  int side, views;
  const float2* angles;
};

__host__ __device__ float fetch(const texcheck::sampler& views, float u, float v, int view) {
  return views.fetch<float>(texcheck::request::tex2DLayered(u, v, view));
}

__device__ float fetch(cudaTextureObject_t views, float u, float v, int view) {
  return tex2DLayered<float>(views, u, v, view);
}

/// Each step is rounded by itself, so that the host and the kernel get the same bits.
template <class Views>
__host__ __device__ float voxel(const scan& of, int x, int y, int z, const Views& views) {
  const float centre = 0.5f * of.side, distance = 3.0f * of.side;
  const float dx = x - centre, dy = y - centre, dz = z - centre;
  float sum = 0;
  for (int view = 0; view < of.views; ++view) {
    const float2 angle = of.angles[view];
    const float zoom = distance / fmaf(dx, angle.x, fmaf(dy, angle.y, distance));
    const float across = fmaf(dy, angle.x, -dx * angle.y);
    sum = fmaf(zoom * zoom,
               fetch(views, fmaf(across, zoom, of.side), fmaf(dz, zoom, of.side), view), sum);
  }
  return sum;
}

__global__ void backproject(scan of, cudaTextureObject_t views, float* volume) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z;
  if (x >= of.side || y >= of.side) return;
  volume[(z * of.side + y) * of.side + x] = voxel(of, x, y, z, views);
}

void backproject_on_host(const scan& of, const texcheck::sampler& views, float* volume) {
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  std::vector<std::jthread> threads;
  threads.reserve(cores);
  for (int core = 0; core < cores; ++core) {
    threads.emplace_back([&, core] {
      for (int row = core; row < of.side * of.side; row += cores) {
        for (int x = 0; x < of.side; ++x) {
          volume[row * of.side + x] = voxel(of, x, row % of.side, row / of.side, views);
        }
      }
    });
  }
}

template <class Work>
double best_of_three(const Work& work) {
  double best = INFINITY;
  for (int round = 0; round < 3; ++round) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(
        best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int argc, char** argv) {
  const int side = argc > 1 ? std::stoi(argv[1]) : 96, views = argc > 2 ? std::stoi(argv[2]) : 60;
  const cudaExtent extent = make_cudaExtent(2 * side, 2 * side, views);
  std::vector<float> texels(extent.width * extent.height * views);
  std::ranges::generate(texels,
                        [random = std::minstd_rand(1)]() mutable { return random() % 1000; });
  float2* angles = nullptr;
  CUDA_CHECK(cudaMallocManaged(&angles, views * sizeof(float2)));
  for (int i = 0; i < views; ++i)
    angles[i] = {cosf(6.2832f * i / views), sinf(6.2832f * i / views)};
  const scan of{side, views, angles};

  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{};
  CUDA_CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, cudaArrayLayered));
  cudaMemcpy3DParms upload{};
  upload.srcPtr = {texels.data(), extent.width * sizeof(float), extent.width, extent.height};
  upload.dstArray = resource.res.array.array;
  upload.extent = extent;
  upload.kind = cudaMemcpyHostToDevice;
  CUDA_CHECK(cudaMemcpy3D(&upload));
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeBorder;
  cudaTextureObject_t texture = 0;
  CUDA_CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));

  std::vector<float> on_host(static_cast<size_t>(side) * side * side);
  const texcheck::output volume(on_host.size());
  const double kernel = best_of_three([&] {
    backproject<<<dim3((side + 31) / 32, (side + 7) / 8, side), dim3(32, 8)>>>(of, texture,
                                                                               volume.data());
    CUDA_CHECK(cudaDeviceSynchronize());
  });
  const texcheck::sampler model(
      texcheck::image::array(texels.data(), format, extent, cudaArrayLayered), sampling);
  const double plain = best_of_three([&] { backproject_on_host(of, model, on_host.data()); });
  const bool same = volume.download() == on_host;
  std::printf("%d^3 from %d views: kernel %.3f s, plain C++ %.3f s, ratio %.2f, %s\n", side, views,
              kernel, plain, kernel / plain, same ? "the same bits" : "DIFFERENT RESULTS");
  CUDA_CHECK(cudaDestroyTextureObject(texture));
  CUDA_CHECK(cudaFreeArray(resource.res.array.array));
  CUDA_CHECK(cudaFree(angles));
  return same ? 0 : 1;
}

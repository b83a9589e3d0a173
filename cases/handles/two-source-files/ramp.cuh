// Included by case.cu and by loader.cu. Each of them gets a variable of its own.
static __device__ cudaTextureObject_t header_ramp;

// Creates a texture over `count` floats of device memory, stores it in header_ramp and returns it.
cudaTextureObject_t load_ramp(float* buffer, size_t count);

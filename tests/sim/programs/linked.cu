// The rest of user.cu, where that is built with -rdc.
// NOLINTNEXTLINE(misc-use-internal-linkage)
__device__ int tripled(int value) { return 3 * value; }

// The rest of user.cu, where that is built with -rdc.
__device__ int tripled(int value) { return 3 * value; }

include(find_c_library)
find_c_library(libuv uv uv.h uv/version.h)

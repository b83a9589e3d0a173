include(find_c_library)
find_c_library(zstd zstd zstd.h zstd.h)

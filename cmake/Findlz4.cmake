include(find_c_library)
find_c_library(lz4 lz4 lz4.h lz4.h)

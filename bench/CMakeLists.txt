# The sampler as a library for sampler.py to time. Built only on request.
add_library(bench_sampler MODULE EXCLUDE_FROM_ALL sampler.cpp)
target_link_libraries(bench_sampler PRIVATE texcheck_headers texcheck_options)

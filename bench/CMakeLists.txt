foreach(program checker rehearsed)
  add_executable(${program} EXCLUDE_FROM_ALL ${program}.cu)
  target_link_libraries(${program} PRIVATE texcheck_headers texcheck_options)
  set_target_properties(${program} PROPERTIES CUDA_RUNTIME_LIBRARY Static)
endforeach()

# The sampler as a library for sampler.py to time. Built only on request.
add_library(bench_sampler MODULE EXCLUDE_FROM_ALL sampler.cpp)
target_link_libraries(bench_sampler PRIVATE texcheck_headers texcheck_options)

add_executable(backproject EXCLUDE_FROM_ALL backproject.cu)
target_link_libraries(backproject PRIVATE texcheck_headers texcheck_options CUDA::cudart)
# The plain loop gets the same instruction set as the simulator does.
target_compile_options(backproject PRIVATE -Xcompiler=-march=native,-ffp-contract=off)

foreach(program handle_cost warm_up)
  add_executable(${program} EXCLUDE_FROM_ALL ${program}.cu)
  target_link_libraries(${program} PRIVATE texcheck_headers texcheck_options CUDA::cudart)
endforeach()

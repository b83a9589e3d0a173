foreach(variant "kernels;-lineinfo" "kernels_debug;-G")
  list(POP_FRONT variant name flag)
  add_custom_command(OUTPUT ${name}.ptx
    COMMAND "${CMAKE_CUDA_COMPILER}" -ptx -arch=compute_75 ${flag}
            "$<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>"
            "${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu" -o ${name}.ptx
    DEPENDS kernels.cu doubtful.cuh COMMAND_EXPAND_LISTS VERBATIM)
endforeach()
add_custom_target(probe_kernels DEPENDS kernels.ptx kernels_debug.ptx)
add_dependencies(harness_tests probe_kernels)

# routes_test.cpp compiles its programs as it runs, since only a machine with a GPU needs them.

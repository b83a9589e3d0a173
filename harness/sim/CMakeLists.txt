# The simulator: lib/texcheck/sim/libtexcheck_sim.so, which answers to the CUDA runtime's name.
file(GLOB kernel_sources CONFIGURE_DEPENDS kernel/*.cpp isa/*.cpp)
add_library(texcheck_sim_kernel STATIC ${kernel_sources})
target_link_libraries(texcheck_sim_kernel
  PUBLIC texcheck_sites texcheck_ptx texcheck_headers Threads::Threads PRIVATE texcheck_embedded)
# Each operation is rounded by itself. Without errno and traps, sqrt and floor become vector code.
target_compile_options(texcheck_sim_kernel PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)

add_executable(sim_generate generate/main.cpp)
target_link_libraries(sim_generate PRIVATE texcheck_options CUDA::cudart)
add_custom_command(OUTPUT rest_of_runtime.cpp
  COMMAND "${CMAKE_NM}" --dynamic --defined-only --portability "${CUDA_cudart_LIBRARY}"
          | "$<TARGET_FILE:sim_generate>" > rest_of_runtime.cpp
  DEPENDS sim_generate VERBATIM)

set(runtime libcudart.so.${CUDAToolkit_VERSION_MAJOR})
# This alone says what is exported. Hidden visibility would also hide what CUDA's header declares.
file(CONFIGURE OUTPUT exports.map CONTENT "${runtime} { global: cuda*; __cuda*; local: *; };\n")

file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.cpp api/*.cpp)
add_library(texcheck_sim MODULE ${runtime_sources} rest_of_runtime.cpp)
target_link_libraries(texcheck_sim PRIVATE
  texcheck_options texcheck_own_runtime texcheck_sim_kernel texcheck_rules texcheck_report)
compile_as_one_file(texcheck_sim_kernel texcheck_sim)
set_source_files_properties(rest_of_runtime.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# -O1 makes no tail calls, so each function stays on the stack, where a finding looks up its name.
target_compile_options(texcheck_sim PRIVATE -O1 -fno-semantic-interposition)
target_link_options(texcheck_sim PRIVATE LINKER:-soname,${runtime} LINKER:--no-undefined
  LINKER:-Bsymbolic "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")

add_library(texcheck_no_driver MODULE no_driver.cpp)
target_link_libraries(texcheck_no_driver PRIVATE texcheck_embedded texcheck_own_runtime texcheck_report)
target_compile_definitions(texcheck_no_driver PRIVATE TEXCHECK_RUNTIME="${runtime}")
set_target_properties(texcheck_no_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)

set_target_properties(texcheck_sim texcheck_no_driver PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/texcheck/sim$<0:>" INSTALL_RPATH "$ORIGIN/..")

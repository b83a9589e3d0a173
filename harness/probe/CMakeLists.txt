# The probe: lib/texcheck/probe/libtexcheck_probe.so, which the driver loads into a checked program.
set(device_headers device/layout.hpp device/warp.cuh device/tallying.cuh device/hinting.cuh
  ../rules/measure.hpp "${PROJECT_SOURCE_DIR}/include/texcheck/sampler/basics.hpp")
function(add_device_code output source)
  add_custom_command(OUTPUT ${output}
    COMMAND "${CMAKE_CUDA_COMPILER}" ${ARGN} -std=c++20 -I.. "-I${PROJECT_SOURCE_DIR}/include"
            "$<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>"
            "$<$<BOOL:${TEXCHECK_WERROR}>:--Werror=all-warnings>"
            ${source} -o "${CMAKE_CURRENT_BINARY_DIR}/${output}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    DEPENDS ${source} ${device_headers} COMMAND_EXPAND_LISTS VERBATIM)
  set_property(SOURCE rewrite/embedded.cpp APPEND PROPERTY OBJECT_DEPENDS
    "${CMAKE_CURRENT_BINARY_DIR}/${output}")
endfunction()
add_device_code(watch.ptx device/watch.cu -ptx -rdc=true -arch=compute_75)
add_device_code(collect.fatbin device/collect.cu -fatbin "${texcheck_gpu_targets}")
set_source_files_properties(rewrite/embedded.cpp PROPERTIES
  COMPILE_OPTIONS "-Wa,-I${CMAKE_CURRENT_BINARY_DIR}")

# The part that needs no driver.
add_embedded_library(texcheck_rewrite rewrite texcheck_sites texcheck_rules texcheck_headers)
target_include_directories(texcheck_rewrite PUBLIC ..)
use_fmt_alone(texcheck_rewrite)
if(NOT TARGET cupti::cupti)
  return()
endif()

file(GLOB call_sources CONFIGURE_DEPENDS calls/*.cpp)
add_library(texcheck_probe MODULE ${call_sources}
  compile.cpp compiler_options.cpp driver.cpp image.cpp kernels.cpp recorder.cpp results.cpp
  session.cpp stage.cpp)
target_link_libraries(texcheck_probe PRIVATE
  texcheck_embedded texcheck_own_runtime texcheck_rewrite texcheck_rules texcheck_headers cupti::cupti
  Threads::Threads)
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: InitializeInjection; local: *; };\n")
target_link_options(texcheck_probe PRIVATE LINKER:--no-undefined LINKER:-z,nodelete
  "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")
use_fmt_alone(texcheck_probe)
compile_as_one_file(texcheck_probe)

add_library(texcheck_nvrtc MODULE nvrtc.cpp)
target_include_directories(texcheck_nvrtc PRIVATE ..)
target_link_libraries(texcheck_nvrtc PRIVATE texcheck_embedded)
# It must not choose a C++ library for the program.
target_compile_options(texcheck_nvrtc PRIVATE -fno-exceptions)
target_link_options(texcheck_nvrtc PRIVATE LINKER:--as-needed)

set_target_properties(texcheck_probe texcheck_nvrtc PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/texcheck/probe$<0:>" INSTALL_RPATH "$ORIGIN/..")

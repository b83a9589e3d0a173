function(add_embedded_library name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC .)
  target_link_libraries(${name} PRIVATE texcheck_embedded ${ARGN})
  compile_as_one_file(${name})
endfunction()

# fmt's headers without its library, which rules/fmt_library.cpp stands in for.
function(use_fmt_alone name)
  target_include_directories(${name} SYSTEM PRIVATE
    $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_options(${name} PRIVATE -O1)
endfunction()

add_embedded_library(texcheck_ptx ptx CUDA::toolkit zstd::zstd lz4::lz4)
add_embedded_library(texcheck_report report nlohmann_json::nlohmann_json)
add_embedded_library(texcheck_rules rules texcheck_headers texcheck_report)
use_fmt_alone(texcheck_rules)
set_source_files_properties(rules/fmt_library.cpp conform/gpu.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_embedded_library(texcheck_sites sites texcheck_headers texcheck_ptx)
add_subdirectory(sim)
add_subdirectory(probe)

file(GLOB runner_sources CONFIGURE_DEPENDS runner/*.cpp)
add_library(texcheck_runner STATIC ${runner_sources})
target_include_directories(texcheck_runner PUBLIC .)
target_compile_definitions(texcheck_runner PRIVATE
  TEXCHECK_TOOLKIT="${CMAKE_CUDA_COMPILER_VERSION}" TEXCHECK_TOOLKIT_BIN="${CUDAToolkit_BIN_DIR}"
  TEXCHECK_NVCC="${CMAKE_CUDA_COMPILER}"
  TEXCHECK_SANITIZER_RUNTIME="${texcheck_sanitizer_runtime}")
target_link_libraries(texcheck_runner
  PUBLIC fmt::fmt texcheck_cxx_runtime texcheck_report
  PRIVATE texcheck_options CUDA::cudart libuv::uv pugixml::pugixml)

file(GLOB conform_sources CONFIGURE_DEPENDS conform/*.cpp)
add_library(texcheck_conform STATIC conform/gpu.cu ${conform_sources})
target_link_libraries(texcheck_conform
  PUBLIC texcheck_headers texcheck_runner CUDA::cudart PRIVATE texcheck_options)

file(GLOB checker_sources CONFIGURE_DEPENDS checker/*.cpp)
add_library(texcheck_checker STATIC ${checker_sources})
target_link_libraries(texcheck_checker
  PUBLIC texcheck_runner texcheck_rules
  PRIVATE texcheck_options texcheck_ptx nlohmann_json::nlohmann_json)

file(GLOB course_sources CONFIGURE_DEPENDS course/*.cpp)
add_library(texcheck_course STATIC ${course_sources})
target_link_libraries(texcheck_course
  PUBLIC texcheck_checker PRIVATE texcheck_options cmark_gfm::cmark_gfm SQLite3::SQLite3)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(texcheck ${cli_sources})
target_compile_definitions(texcheck PRIVATE TEXCHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(texcheck PRIVATE
  texcheck_options texcheck_checker texcheck_conform texcheck_course CLI11::CLI11)
add_dependencies(texcheck texcheck_sim texcheck_no_driver)
if(TARGET texcheck_probe)
  add_dependencies(texcheck texcheck_probe texcheck_nvrtc)
endif()
# The empty expression keeps a generator from adding a folder for each configuration.
set_target_properties(texcheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin$<0:>")

compile_as_one_file(texcheck_runner texcheck_conform texcheck_checker texcheck_course texcheck)
# These handle a few pages of text and wait for processes, so more would only slow the build.
foreach(target texcheck_report texcheck_runner texcheck_checker texcheck_course texcheck)
  target_compile_options(${target} PRIVATE -Og)
endforeach()

add_custom_target(reference COMMAND texcheck reference "${PROJECT_SOURCE_DIR}/docs"
  COMMENT "Rewriting docs/cases.md and docs/rules.md" VERBATIM)

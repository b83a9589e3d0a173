cmake_minimum_required(VERSION 4.4)
project(texcheck VERSION 0.1.0 LANGUAGES CXX)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

add_library(texcheck_headers INTERFACE)
target_include_directories(texcheck_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(texcheck_headers INTERFACE CUDA::toolkit)

set(compiler_is_too_old OFF)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  set(compiler_is_too_old ON)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  include(subproject)
  return()
endif()

option(TEXCHECK_SUITE "Build the cases and the tests, and not just the texcheck program" ON)
option(TEXCHECK_REQUIRE_GPU "Tests that find no GPU fail, and take neither the simulator nor a skip" OFF)
option(TEXCHECK_WERROR "Compiler warnings in texcheck's own code are errors" OFF)
option(TEXCHECK_UNITY "Compile each library's sources as one file, which is quicker from clean" ON)
set(TEXCHECK_SANITIZE "" CACHE STRING "For the host code: address,undefined or thread")

if(compiler_is_too_old)
  message(FATAL_ERROR "texcheck needs GCC 16, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Name another in CXX, and configure with --fresh.")
endif()

include(compiler_file)
include(toolkit)
include(dependencies)
include(cupti)
include(compile_options)
include(sanitize)
enable_testing()

add_subdirectory(harness)
include(install)
if(NOT TEXCHECK_SUITE)
  return()
endif()

add_subdirectory(cases)
add_subdirectory(tests)
add_subdirectory(bench)
add_subdirectory(docs)

add_custom_target(run COMMAND texcheck run USES_TERMINAL VERBATIM)
add_dependencies(run cases)

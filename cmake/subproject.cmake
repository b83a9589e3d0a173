# For FetchContent and add_subdirectory: what find_package(texcheck) gives, with no cases.
#
# The program is a build of its own, so that its libraries and flags never meet the parent's. It is
# made only if something depends on texcheck::texcheck, or texcheck_add_test is called.
include(ExternalProject)
include(texcheck_add_test)
find_package(CUDAToolkit REQUIRED)
add_library(texcheck::headers ALIAS texcheck_headers)

if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
endif()
set(settings -DCMAKE_BUILD_TYPE:STRING=Release -DTEXCHECK_SUITE:BOOL=OFF)
# A project may keep to an old compiler for nvcc's sake. The program then takes the system's default.
if(NOT compiler_is_too_old)
  list(APPEND settings "-DCMAKE_CXX_COMPILER:FILEPATH=${CMAKE_CXX_COMPILER}")
endif()
foreach(name CMAKE_CUDA_COMPILER CMAKE_CUDA_HOST_COMPILER TEXCHECK_CONDA)
  if(DEFINED ${name})
    list(APPEND settings "-D${name}:FILEPATH=${${name}}")
  endif()
endforeach()

cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set(folder "${PROJECT_BINARY_DIR}/program")
ExternalProject_Add(texcheck_program
  SOURCE_DIR "${PROJECT_SOURCE_DIR}" BINARY_DIR "${folder}"
  CMAKE_CACHE_ARGS ${settings} "-DCMAKE_PREFIX_PATH:STRING=${CMAKE_PREFIX_PATH}"
  BUILD_COMMAND "${CMAKE_COMMAND}" --build . --config Release --parallel ${cores}
  BUILD_BYPRODUCTS "${folder}/bin/texcheck" BUILD_ALWAYS ON
  INSTALL_COMMAND "" EXCLUDE_FROM_ALL ON)

add_executable(texcheck::texcheck IMPORTED GLOBAL)
set_target_properties(texcheck::texcheck PROPERTIES IMPORTED_LOCATION "${folder}/bin/texcheck")
add_dependencies(texcheck::texcheck texcheck_program)

# Enables CUDA, with the system's nvcc or else one from conda-forge, and chooses the GPU targets.
include(conda)

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(TEXCHECK_NVCC nvcc
    HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_PATH
    PATHS /usr/local/cuda PATH_SUFFIXES bin)
  if(NOT TEXCHECK_NVCC)
    if(NOT TEXCHECK_CONDA)
      message(FATAL_ERROR "nvcc was not found. Install the CUDA toolkit, or put micromamba, mamba "
                          "or conda on PATH so that the build can install it.")
    endif()
    # 13.0 and not the newest: its PTX loads on every CUDA 13 driver. It takes GCC up to 15, and
    # looks for that in its own folder.
    texcheck_conda_install("${PROJECT_BINARY_DIR}/toolkit"
                           cuda-version=13.0 cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static gxx=15)
    set(TEXCHECK_NVCC "${PROJECT_BINARY_DIR}/toolkit/bin/nvcc")
  endif()
  set(CMAKE_CUDA_COMPILER "${TEXCHECK_NVCC}" CACHE FILEPATH "CUDA compiler" FORCE)
endif()

set(CMAKE_CUDA_ARCHITECTURES 75)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
enable_language(CUDA)
# nvcc's host compiler is older than ours, so of the folders that it links from, just CUDA's are kept.
set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES})
find_package(CUDAToolkit 12.4 REQUIRED)
# For .ci/lint. The nvcc on PATH may be a link or a script that stands far from its toolkit.
set(TEXCHECK_TOOLKIT_ROOT "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}" CACHE INTERNAL "")
list(GET CUDAToolkit_INCLUDE_DIRS 0 toolkit_headers)
set(TEXCHECK_TOOLKIT_HEADERS "${toolkit_headers}" CACHE INTERNAL "")
# CMake leaves out the compiler's own folders, though the loader may not know them.
cmake_path(GET CUDA_cudart_LIBRARY PARENT_PATH runtime_folder)
list(APPEND CMAKE_BUILD_RPATH "${runtime_folder}")

# PTX for compute capability 7.5 runs on every later card. Machine code for each family is made from
# that same PTX, which is cheap and spares each process the driver's compiler.
execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code OUTPUT_VARIABLE known_targets)
string(REGEX MATCHALL "sm_(75|80|90|100|120)" machine_code "${known_targets}")
list(REMOVE_DUPLICATES machine_code)
list(JOIN machine_code "," machine_code)
set(CMAKE_CUDA_ARCHITECTURES OFF)
set(texcheck_gpu_targets "--generate-code=arch=compute_75,code=[compute_75,${machine_code}]")

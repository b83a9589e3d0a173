# Link texcheck_options privately to compile as the rest of the project does.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD 23)
# The newest that nvcc has.
set(CMAKE_CUDA_STANDARD 20)
# Not every linker's default. Without it, LD_LIBRARY_PATH cannot put one library in another's place.
add_link_options(LINKER:--enable-new-dtags)
add_library(texcheck_options INTERFACE)

set(cxx_flags -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
set(cuda_flags -lineinfo "${texcheck_gpu_targets}" -Xcompiler=-Wall,-Wextra)
if(TEXCHECK_WERROR)
  list(APPEND cxx_flags -Werror)
  list(APPEND cuda_flags --Werror=all-warnings)
endif()
target_compile_options(texcheck_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")

# Code that is loaded into users' programs. It shows them no symbols.
add_library(texcheck_embedded INTERFACE)
target_link_libraries(texcheck_embedded INTERFACE texcheck_options)
target_compile_options(texcheck_embedded INTERFACE -fPIC -fvisibility=hidden -fvisibility-inlines-hidden)

# Such a library has its own C++ runtime within it, as the program's may be older.
add_library(texcheck_own_runtime INTERFACE)
target_link_options(texcheck_own_runtime INTERFACE -static-libstdc++ -static-libgcc
  LINKER:--exclude-libs,ALL,--gc-sections)
if(NOT TEXCHECK_SANITIZE)
  target_link_options(texcheck_own_runtime INTERFACE $<$<CONFIG:Release>:LINKER:--strip-debug>)
endif()

# Not CMAKE_UNITY_BUILD, which would also merge the files that a case keeps apart on purpose.
function(compile_as_one_file)
  set_target_properties(${ARGN} PROPERTIES UNITY_BUILD ${TEXCHECK_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

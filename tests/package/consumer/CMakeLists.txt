# A user's project. It takes texcheck from the git repository at URL, or else from an installation.
cmake_minimum_required(VERSION 4.4)
set(CMAKE_CUDA_ARCHITECTURES 75-virtual)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
project(consumer LANGUAGES CXX CUDA)
if(URL)
  include(FetchContent)
  FetchContent_Declare(texcheck GIT_REPOSITORY "${URL}" GIT_TAG main)
  FetchContent_MakeAvailable(texcheck)
else()
  find_package(texcheck 0.1 REQUIRED)
endif()
enable_testing()

add_library(matchers OBJECT cxx17.cpp)
target_include_directories(matchers PRIVATE ${CATCH2_HEADERS})
target_link_libraries(matchers PRIVATE texcheck::headers)

add_executable(halfway halfway.cpp)
target_link_libraries(halfway PRIVATE texcheck::headers)
add_test(NAME samples COMMAND halfway)

add_executable(shifted case.cu)
target_link_libraries(shifted PRIVATE texcheck::headers)
texcheck_add_test(NAME finds COMMAND shifted BACKEND sim SARIF "a report.sarif")
texcheck_add_test(NAME ignores COMMAND sh -c "\"$0\"; test \"$1\" = 'a;b'" $<TARGET_FILE:shifted> "a;b"
                  BACKEND sim TIMEOUT 60 IGNORE texel-centres leak)

# None of these tests needs a GPU.
include(Catch)

add_library(mock_cuda SHARED support/mock_cuda.cpp)
target_link_libraries(mock_cuda PRIVATE texcheck_options CUDA::toolkit)

add_executable(mock_case support/mock_case.cpp)
target_link_libraries(mock_case PRIVATE texcheck_options texcheck_headers CUDA::toolkit mock_cuda)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp */*_test.cpp)
add_executable(harness_tests ${sources} support/sandbox.cpp)
target_include_directories(harness_tests PRIVATE .)
# They spend their time in other processes, so optimizing them would only slow the build.
target_compile_options(harness_tests PRIVATE -O0)
target_link_libraries(harness_tests PRIVATE
  texcheck_options texcheck_runner Catch2::Catch2WithMain pugixml::pugixml)
target_compile_definitions(harness_tests PRIVATE
  TEXCHECK_PROGRAM="$<TARGET_FILE:texcheck>" TEXCHECK_SOURCE="${PROJECT_SOURCE_DIR}"
  MOCK_CUDA="$<TARGET_FILE:mock_cuda>" MOCK_CASE="$<TARGET_FILE:mock_case>")
add_dependencies(harness_tests texcheck mock_case)
catch_discover_tests(harness_tests TEST_PREFIX "harness: " PROPERTIES LABELS harness TIMEOUT 120)

add_test(NAME "harness: an installation works after it is moved"
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh" "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}")
set_tests_properties("harness: an installation works after it is moved" PROPERTIES LABELS harness)

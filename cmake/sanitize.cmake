# With TEXCHECK_SANITIZE, all C++ is built for those sanitizers. What nvcc compiles is not.
if(NOT TEXCHECK_SANITIZE)
  return()
endif()

set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -D_GLIBCXX_ASSERTIONS")
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${TEXCHECK_SANITIZE};-fno-sanitize-recover=all>")
add_link_options("$<$<LINK_LANGUAGE:CXX>:-fsanitize=${TEXCHECK_SANITIZE}>")

# The simulator enters programs that were built with no sanitizer, and takes the runtime along.
set(runtime libasan.so)
if(TEXCHECK_SANITIZE STREQUAL thread)
  set(runtime libtsan.so)
endif()
find_compiler_file(texcheck_sanitizer_runtime ${runtime})

# Many tests expect a process to fail, so its status may hide a report. The presets send reports to
# this folder, and any there fails ctest.
set(reports "${PROJECT_BINARY_DIR}/reports")
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/CTestCustom.cmake" CONTENT [[
file(REMOVE_RECURSE "@reports@")
file(MAKE_DIRECTORY "@reports@")
set(CTEST_CUSTOM_POST_TEST "sh -c \"! grep -r SUMMARY: reports\"")
]] @ONLY)

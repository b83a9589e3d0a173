# The build folder and an installation have one layout, which texcheck finds from its own place:
#   bin/texcheck   libexec/texcheck/<topic>/<name>.<variant>   share/texcheck/{cases,docs,expected}
#   lib/texcheck/{sim,probe}   include/texcheck
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/texcheck")
foreach(folder cases docs expected)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/share/texcheck/${folder}"
       SYMBOLIC)
  install(DIRECTORY ${folder} DESTINATION share/texcheck
          REGEX "/(CMakeLists.txt|.clang-tidy|conform.txt|calls.txt|docs/site|docs/tests)$" EXCLUDE)
endforeach()
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
install(DIRECTORY include/texcheck DESTINATION include)
install(FILES README.md CHANGELOG.md DESTINATION share/texcheck)

set_target_properties(texcheck PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/texcheck")
set_target_properties(texcheck_headers PROPERTIES EXPORT_NAME headers)
install(TARGETS texcheck texcheck_headers EXPORT texcheck-targets
        RUNTIME_DEPENDENCY_SET libraries DESTINATION bin)
install(TARGETS texcheck_sim texcheck_no_driver RUNTIME_DEPENDENCY_SET libraries
        DESTINATION lib/texcheck/sim)
if(TARGET texcheck_probe)
  install(TARGETS texcheck_probe texcheck_nvrtc RUNTIME_DEPENDENCY_SET libraries
          DESTINATION lib/texcheck/probe)
endif()
# Every library comes along, but for the system's own C and C++ runtimes.
set(of_the_system "^/(usr/)?lib(64)?/")
install(RUNTIME_DEPENDENCY_SET libraries
  PRE_EXCLUDE_REGEXES "^libgcc_s"
  POST_INCLUDE_REGEXES "/lib(cudart|cupti|cmark-gfm|sqlite3|fmt|uv|pugixml|zstd|lz4)[^/]*$"
  POST_EXCLUDE_REGEXES "${of_the_system}"
  DESTINATION lib/texcheck)
# Those libraries find different copies of this one, which CMake takes for a conflict.
find_compiler_file(libgcc libgcc_s.so.1)
file(REAL_PATH "${libgcc}" libgcc)
if(NOT libgcc MATCHES "${of_the_system}")
  install(FILES "${libgcc}" DESTINATION lib/texcheck RENAME libgcc_s.so.1)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(texcheck-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT texcheck-targets NAMESPACE texcheck:: DESTINATION lib/cmake/texcheck)
install(FILES cmake/texcheck-config.cmake cmake/texcheck_add_test.cmake
              "${PROJECT_BINARY_DIR}/texcheck-config-version.cmake" DESTINATION lib/cmake/texcheck)

set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_FILE_NAME
  "texcheck-${PROJECT_VERSION}-cuda${CUDAToolkit_VERSION_MAJOR}-linux-${CMAKE_SYSTEM_PROCESSOR}")
include(CPack)

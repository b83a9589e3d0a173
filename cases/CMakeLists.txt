# Every cases/<topic>/<name>/case.cu becomes two programs and two tests. There is no list to edit.
file(GLOB case_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*/case.cu)
add_custom_target(cases ALL)

set(backend auto)
if(TEXCHECK_REQUIRE_GPU)
  set(backend gpu)
endif()

function(add_case_program id variant)
  cmake_path(GET id PARENT_PATH topic)
  cmake_path(GET id FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS "${id}/*.cu")
  set(target "${topic}.${name}.${variant}")
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE texcheck_headers texcheck_options CUDA::cudart)
  target_compile_definitions(${target} PRIVATE TEXCHECK_LINKED $<$<STREQUAL:${variant},fixed>:FIXED>)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME "${name}.${variant}" CUDA_STANDARD 17
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/texcheck/${topic}"
    INSTALL_RPATH "$ORIGIN/../../../lib/texcheck")
  install(TARGETS ${target} DESTINATION "libexec/texcheck/${topic}")
  add_dependencies(cases ${target})
endfunction()

function(add_failing_compile id)
  cmake_path(GET id PARENT_PATH topic)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${id}/case.cu")
  set(log "${PROJECT_BINARY_DIR}/libexec/texcheck/${id}.broken.log")
  set(script "${PROJECT_SOURCE_DIR}/cmake/capture_compile.cmake")
  add_custom_command(OUTPUT "${log}"
    COMMAND "${CMAKE_COMMAND}" "-DNVCC=${CMAKE_CUDA_COMPILER}" "-DSOURCE=${source}" "-DLOG=${log}"
            "-DHOST_COMPILER=$<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>"
            "-DINCLUDE=${PROJECT_SOURCE_DIR}/include" -P "${script}"
    DEPENDS "${source}" "${script}" "${PROJECT_SOURCE_DIR}/include/texcheck/case.hpp"
    COMMENT "Capturing the compiler's errors for ${id}" VERBATIM)
  string(REPLACE "/" "." target "${id}.broken")
  add_custom_target(${target} DEPENDS "${log}")
  install(FILES "${log}" DESTINATION "libexec/texcheck/${topic}")
  add_dependencies(cases ${target})
endfunction()

foreach(case_file IN LISTS case_files)
  cmake_path(GET case_file PARENT_PATH id)
  cmake_path(GET id PARENT_PATH topic)
  file(STRINGS "${case_file}" traits REGEX "^// texcheck: (all-devices|broken-does-not-compile)")
  # A trait changes the build's shape, so an edit to a file that has one configures again.
  if(traits)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${case_file}")
  endif()

  if(traits MATCHES "broken-does-not-compile")
    add_failing_compile(${id})
  else()
    add_case_program(${id} broken)
  endif()
  add_case_program(${id} fixed)

  # A test for each variant, so that a skipped one is not hidden behind its twin's pass.
  foreach(variant broken fixed)
    add_test(NAME ${id}.${variant} COMMAND texcheck run --backend ${backend} ${id}.${variant})
    set_tests_properties(${id}.${variant} PROPERTIES
      LABELS ${topic} SKIP_RETURN_CODE 77 RESOURCE_GROUPS gpus:1)
    if(traits MATCHES "all-devices")
      set_tests_properties(${id}.${variant} PROPERTIES RUN_SERIAL ON)
    endif()
  endforeach()
endforeach()

add_test(NAME check/cases COMMAND texcheck run --check --backend sim)
set_tests_properties(check/cases PROPERTIES LABELS simulator)
add_test(NAME check/cases-on-a-gpu COMMAND texcheck run --check --backend gpu)
set_tests_properties(check/cases-on-a-gpu PROPERTIES LABELS check RESOURCE_GROUPS gpus:1 RUN_SERIAL ON)
if(NOT TEXCHECK_REQUIRE_GPU)
  set_tests_properties(check/cases-on-a-gpu PROPERTIES SKIP_REGULAR_EXPRESSION "this needs a GPU")
endif()

foreach(tool memcheck racecheck initcheck)
  add_test(NAME sanitize/${tool} CONFIGURATIONS Sanitize
           COMMAND texcheck run --backend gpu --sanitize ${tool})
  set_tests_properties(sanitize/${tool} PROPERTIES
    LABELS sanitize RESOURCE_GROUPS gpus:1 RUN_SERIAL ON)
endforeach()

configure_file("${PROJECT_SOURCE_DIR}/cmake/ctest_gpus.cmake.in" ctest_gpus.cmake @ONLY)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/ctest_gpus.cmake")

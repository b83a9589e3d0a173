add_library(texcheck_runner STATIC
  runner/diff.cpp
  runner/execute.cpp
  runner/files.cpp
  runner/golden.cpp
  runner/gpus.cpp
  runner/judge.cpp
  runner/junit.cpp
  runner/process.cpp
  runner/record.cpp
  runner/run.cpp
  runner/sanitizer.cpp
  runner/select.cpp
  runner/suite.cpp
  runner/text.cpp
  runner/transcript.cpp)
target_include_directories(texcheck_runner PUBLIC .)
target_compile_definitions(texcheck_runner PRIVATE
  TEXCHECK_TOOLKIT="${CMAKE_CUDA_COMPILER_VERSION}" TEXCHECK_TOOLKIT_BIN="${CUDAToolkit_BIN_DIR}")
target_link_libraries(texcheck_runner
  PUBLIC fmt::fmt texcheck_cxx_runtime
  PRIVATE texcheck_options CUDA::cudart libuv::uv pugixml::pugixml)

add_library(texcheck_conform STATIC
  conform/gpu.cu
  conform/model.cpp
  conform/plan.cpp
  conform/recording.cpp
  conform/resource.cpp
  conform/sweep.cpp
  conform/testbed.cpp
  conform/trial.cpp)
target_link_libraries(texcheck_conform
  PUBLIC texcheck_headers texcheck_runner CUDA::cudart PRIVATE texcheck_options)

add_executable(texcheck
  cli/conform_command.cpp
  cli/conform_report.cpp
  cli/console.cpp
  cli/main.cpp
  cli/suite_commands.cpp
  cli/suite_report.cpp)
target_compile_definitions(texcheck PRIVATE TEXCHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(texcheck PRIVATE texcheck_options texcheck_conform CLI11::CLI11)
set_target_properties(texcheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

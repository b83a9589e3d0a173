# CUDA programs for the simulator to run. They carry PTX alone, which is quick to build.
add_library(sim_test_options INTERFACE)
target_link_libraries(sim_test_options INTERFACE texcheck_headers texcheck_cxx_runtime)
target_compile_options(sim_test_options INTERFACE --extended-lambda -Xcompiler=-O0
  -Wno-deprecated-declarations $<$<BOOL:${TEXCHECK_WERROR}>:--Werror=all-warnings>)
set(ptx_alone --generate-code=arch=compute_90,code=compute_90)

function(add_sim_program name)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "" "FROM;WITH;USES")
  add_executable(${name} ${the_FROM})
  target_compile_options(${name} PRIVATE ${the_WITH})
  target_link_libraries(${name} PRIVATE sim_test_options ${the_USES})
  add_dependencies(harness_tests ${name})
endfunction()

add_sim_program(user FROM programs/user.cu WITH ${ptx_alone} -g -lineinfo)
add_sim_program(user_lz4 FROM programs/user.cu WITH ${ptx_alone} -Xfatbin=-compress-all
  $<$<VERSION_GREATER_EQUAL:${CUDAToolkit_VERSION},12.8>:--compress-mode=speed>)
add_sim_program(user_uncompressed FROM programs/user.cu WITH ${ptx_alone} --no-compress -G)
add_sim_program(user_without_ptx FROM programs/user.cu WITH --generate-code=arch=compute_90,code=sm_90)
add_sim_program(user_per_thread FROM programs/user.cu WITH ${ptx_alone} --default-stream=per-thread)
add_sim_program(user_static FROM programs/user.cu WITH ${ptx_alone})
set_target_properties(user_static PROPERTIES CUDA_RUNTIME_LIBRARY Static)
add_sim_program(user_linked FROM programs/user.cu programs/linked.cu WITH -DLINKED)
set_target_properties(user_linked PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES 90)
file(GLOB scenarios CONFIGURE_DEPENDS ../rules/scenarios/*.cu)
add_sim_program(scenarios FROM ${scenarios} WITH ${ptx_alone} -g -lineinfo)
add_sim_program(workloads FROM ../limits/workloads.cu WITH ${ptx_alone} -g -lineinfo)
add_sim_program(calls FROM programs/calls.cu WITH ${ptx_alone} USES fmt::fmt)
target_include_directories(calls PRIVATE "${PROJECT_SOURCE_DIR}/harness")

# Each test is a process, as a fault ruins its device.
function(add_device_tests name flag)
  list(TRANSFORM ARGN REPLACE ".+" [[device/\0.cu]] OUTPUT_VARIABLE sources)
  add_sim_program(${name} FROM ${sources} WITH ${ptx_alone} ${flag} USES Catch2::Catch2WithMain)
  set_target_properties(${name} PROPERTIES CROSSCOMPILING_EMULATOR
    "env;LD_LIBRARY_PATH=$<TARGET_FILE_DIR:texcheck_sim>;LD_PRELOAD=${texcheck_sanitizer_runtime}:libtexcheck_sim.so;TEXCHECK_SIM_DEVICES=9")
  add_dependencies(${name} texcheck_sim)
  catch_discover_tests(${name} TEST_PREFIX "simulator, ${flag}: " PROPERTIES LABELS simulator TIMEOUT 120)
endfunction()

add_device_tests(device_tests -lineinfo arithmetic threads mistakes runtime)
add_device_tests(device_tests_debug -G arithmetic threads)

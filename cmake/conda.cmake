# Installs packages from conda-forge into the build folder. -DTEXCHECK_CONDA=OFF turns that off.
include_guard()
find_program(TEXCHECK_CONDA NAMES micromamba mamba conda DOC "Installs what the system lacks")

function(texcheck_conda_install prefix)
  list(JOIN ARGN " " names)
  message(STATUS "Installing from conda-forge: ${names}")
  set(verb create)
  if(EXISTS "${prefix}/conda-meta/history")
    set(verb install)
  endif()
  execute_process(
    COMMAND "${TEXCHECK_CONDA}" ${verb} --yes --quiet --prefix "${prefix}"
            --override-channels --channel conda-forge ${ARGN}
    RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${TEXCHECK_CONDA} could not install ${names}:\n${log}\n"
                        "Install them yourself, or configure with -DTEXCHECK_CONDA=OFF.")
  endif()
endfunction()

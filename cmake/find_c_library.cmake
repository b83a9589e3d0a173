# The body of a Find module for a C library, most packages of which have no CMake configuration.
# Defines PACKAGE::LIBRARY. The version is in two macros of VERSION_HEADER.
include(FindPackageHandleStandardArgs)

macro(find_c_library package library header version_header)
  find_path(${package}_INCLUDE_DIR ${header})
  find_library(${package}_LIBRARY ${library})
  if(${package}_INCLUDE_DIR)
    file(STRINGS "${${package}_INCLUDE_DIR}/${version_header}" version_parts
         REGEX "define [A-Z0-9]+_VERSION_(MAJOR|MINOR) +[0-9]+")
    list(JOIN version_parts " " version_parts)
    string(REGEX REPLACE ".*MAJOR +([0-9]+).*MINOR +([0-9]+).*" [[\1.\2]] ${package}_VERSION
           "${version_parts}")
  endif()

  find_package_handle_standard_args(${package}
    REQUIRED_VARS ${package}_LIBRARY ${package}_INCLUDE_DIR VERSION_VAR ${package}_VERSION)
  if(NOT ${package}_FOUND)
    # So that a copy that is too old does not hide the one that is installed next.
    unset(${package}_INCLUDE_DIR CACHE)
    unset(${package}_LIBRARY CACHE)
  elseif(NOT TARGET ${package}::${library})
    add_library(${package}::${library} UNKNOWN IMPORTED)
    set_target_properties(${package}::${library} PROPERTIES
      IMPORTED_LOCATION "${${package}_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${${package}_INCLUDE_DIR}")
  endif()
endmacro()

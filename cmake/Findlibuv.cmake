# Defines libuv::uv. Most packages of libuv come without a CMake configuration.
find_path(libuv_INCLUDE_DIR uv.h)
find_library(libuv_LIBRARY uv)
if(libuv_INCLUDE_DIR)
  file(STRINGS "${libuv_INCLUDE_DIR}/uv/version.h" version_lines REGEX "define UV_VERSION_M.* [0-9]+")
  string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
  list(JOIN version_parts "." libuv_VERSION)
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(libuv
  REQUIRED_VARS libuv_LIBRARY libuv_INCLUDE_DIR VERSION_VAR libuv_VERSION)
if(NOT libuv_FOUND)
  # So that a copy that is too old does not hide the one that is installed next.
  unset(libuv_INCLUDE_DIR CACHE)
  unset(libuv_LIBRARY CACHE)
elseif(NOT TARGET libuv::uv)
  add_library(libuv::uv UNKNOWN IMPORTED)
  set_target_properties(libuv::uv PROPERTIES
    IMPORTED_LOCATION "${libuv_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${libuv_INCLUDE_DIR}")
endif()

cmake_minimum_required(VERSION 3.22)
project(gpublas VERSION 0.2.0 LANGUAGES C DESCRIPTION "A GPU's BLAS as a system service")

option(GPUBLAS_CUDA "Build the CUDA back end if the CUDA Toolkit is found" ON)
option(GPUBLAS_TESTS "Build the tests" OFF)
option(GPUBLAS_WERROR "Treat warnings as errors" OFF)
set(GPUBLAS_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
# Assertions stay on: in a shared daemon, stopping is better than a wrong answer.
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the layout of an installation, so programs find each other the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE GPUBLAS_RELEASE="${PROJECT_VERSION}")
set(warnings -Wall -Wextra -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(GPUBLAS_WERROR)
  list(APPEND warnings -Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings}>")
if(GPUBLAS_SANITIZE)
  set(sanitize -fsanitize=${GPUBLAS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # A report needs only line tables, and tracking variables adds up to 40% to the compile time.
  set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g1")
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:${sanitize}>")
  add_link_options("$<$<LINK_LANGUAGE:C>:${sanitize}>")
endif()

find_package(Threads REQUIRED)

# For pip, only the client's libraries are built. They must then need no library beyond glibc.
if(SKBUILD)
  find_path(MSGPACK_INCLUDE msgpack.h REQUIRED)
  find_library(MSGPACK_ARCHIVE NAMES libmsgpack-c.a libmsgpackc.a REQUIRED)
  add_library(PkgConfig::MSGPACK STATIC IMPORTED)
  set_target_properties(PkgConfig::MSGPACK PROPERTIES
    IMPORTED_LOCATION ${MSGPACK_ARCHIVE} INTERFACE_INCLUDE_DIRECTORIES ${MSGPACK_INCLUDE})
  add_link_options(LINKER:--exclude-libs,ALL)
  add_subdirectory(protocol)
  add_subdirectory(client)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBUV REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(SERVICE REQUIRED IMPORTED_TARGET inih libsodium libsystemd)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
# Its pkg-config file asks for GnuTLS's, which plain HTTP does not need.
find_path(HTTP_INCLUDE microhttpd.h REQUIRED)
find_library(HTTP microhttpd REQUIRED)
pkg_search_module(MSGPACK REQUIRED IMPORTED_TARGET msgpack-c msgpack)
# With msgpack-c inside them, the client's libraries need only glibc, as a container wants.
find_library(MSGPACK_ARCHIVE NAMES libmsgpack-c.a libmsgpackc.a HINTS ${MSGPACK_LIBRARY_DIRS})
if(MSGPACK_ARCHIVE)
  set_target_properties(PkgConfig::MSGPACK PROPERTIES INTERFACE_LINK_LIBRARIES ${MSGPACK_ARCHIVE})
else()
  message(STATUS "gpublas: msgpack-c has no static library here, so a container will need its shared one")
endif()
find_library(OPENBLAS libopenblas.so.0 REQUIRED)
include(cmake/cuda.cmake)
include(cmake/scalapack.cmake)

add_subdirectory(protocol)
add_subdirectory(server)
add_subdirectory(client)
add_subdirectory(systemd)
add_subdirectory(docs)
add_subdirectory(packaging)
add_subdirectory(bench)
add_subdirectory(examples)
if(GPUBLAS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

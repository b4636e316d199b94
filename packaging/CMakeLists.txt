# How other builds find gpublas, and the Debian packages that `cpack` makes.
configure_file(gpublas.pc.in gpublas.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gpublas.pc DESTINATION lib/pkgconfig)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(gpublas-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT gpublas NAMESPACE gpublas:: FILE gpublas-targets.cmake DESTINATION lib/cmake/gpublas)
install(FILES gpublas-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/gpublas-config-version.cmake
  DESTINATION lib/cmake/gpublas)
install(FILES ../LICENSE DESTINATION share/doc/gpublas RENAME copyright)

# The package gpublas-client has the part of gpublas that needs no daemon on its own machine. It is
# an alternative to gpublas, and not a dependency, so that each installs from a single file.
install(CODE "
  set(CMAKE_INSTALL_COMPONENT main)
  set(CMAKE_INSTALL_LOCAL_ONLY FALSE)
  foreach(folder client protocol docs packaging)
    include(\"${PROJECT_BINARY_DIR}/\${folder}/cmake_install.cmake\")
  endforeach()
  set(CMAKE_INSTALL_COMPONENT client)
  file(REMOVE_RECURSE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/share/man/man8\")"
  COMPONENT client EXCLUDE_FROM_ALL)

foreach(script postinst prerm postrm)
  configure_file(${script} ${script} @ONLY)
  list(APPEND CPACK_DEBIAN_MAIN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/${script})
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/triggers "activate-noawait ldconfig\n")
list(APPEND CPACK_DEBIAN_MAIN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/triggers)
set(CPACK_DEBIAN_CLIENT_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/triggers)
configure_file(depends.cmake.in depends.cmake @ONLY)

set(CPACK_GENERATOR DEB)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_BINARY_DIR}/depends.cmake)
set(CPACK_PACKAGE_CONTACT "The gpublas authors" CACHE STRING "The packages' maintainer")
set(CPACK_STRIP_FILES ON)
# The units name the daemon by its final path, and not by where it is staged.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_DEB_COMPONENT_INSTALL ON)
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS) # or else a lone one loses its settings
list(REMOVE_ITEM CPACK_COMPONENTS_ALL python) # That one is for the wheel.
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME gpublas)
set(CPACK_DEBIAN_MAIN_DESCRIPTION "The daemon, the C library, the command line and the drop-in BLAS.
Without an NVIDIA driver and cuBLAS, all of them run on the CPU.")
set(CPACK_DEBIAN_MAIN_PACKAGE_PROVIDES "gpublas-client (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_MAIN_PACKAGE_CONFLICTS gpublas-client)
set(CPACK_DEBIAN_MAIN_PACKAGE_REPLACES gpublas-client)
set(CPACK_DEBIAN_CLIENT_PACKAGE_NAME gpublas-client)
set(CPACK_DEBIAN_CLIENT_PACKAGE_CONFLICTS gpublas)
set(CPACK_DEBIAN_CLIENT_DESCRIPTION "The C library, the command line and the drop-in BLAS, without the daemon.
They use the daemon of another machine, or of a container's host.")
set(CPACK_DEBIAN_MPI_PACKAGE_NAME gpublas-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION "Matrix products across machines, by ScaLAPACK over MPI.")
include(CPack)

generate_file(lib/routines.c.in routines.c)
add_library(client_objects OBJECT
  ${CMAKE_CURRENT_BINARY_DIR}/routines.c
  lib/api.c lib/call_cache.c lib/completion_fd.c lib/connection.c lib/discover.c lib/dispatch.c
  lib/inline_transfer.c lib/memfd.c lib/memory.c lib/named_matrices.c lib/options.c
  lib/pointer_map.c lib/prefault.c lib/request_queue.c lib/ring_writer.c lib/server_list.c
  lib/staged_transfer.c lib/thread_pool.c lib/transfer.c lib/transport.c)
add_dependencies(client_objects generated_routines.c)
target_include_directories(client_objects PUBLIC include)
target_link_libraries(client_objects PUBLIC protocol Threads::Threads)

# For the programs here, which also use the client's internals.
add_library(client STATIC)
target_link_libraries(client PUBLIC client_objects)

add_library(gpublas SHARED)
target_link_libraries(gpublas PRIVATE client_objects)
target_include_directories(gpublas INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
set_target_properties(gpublas PROPERTIES SOVERSION 1)
# Its threads and fork handlers must outlive a dlclose.
target_link_options(gpublas PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL)

add_subdirectory(report)
add_subdirectory(blas)
add_subdirectory(python)
if(SKBUILD)
  return()
endif()

add_subdirectory(formats)
add_subdirectory(cli)
if(TARGET scalapack)
  add_subdirectory(mpi)
endif()

install(TARGETS gpublas EXPORT gpublas LIBRARY DESTINATION lib)
install(FILES include/gpublas.h DESTINATION include)

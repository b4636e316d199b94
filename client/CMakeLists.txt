add_library(client_objects OBJECT
  api.c channel.c connection.c crew.c discover.c dispatch.c exchange.c inline.c memfd.c
  memory.c named.c options.c ranges.c ring_writer.c routines.c staged.c transfer.c watcher.c)
target_include_directories(client_objects PUBLIC include)
target_link_libraries(client_objects PUBLIC protocol Threads::Threads)

# For the programs here, which also use the client's internals.
add_library(client STATIC)
target_link_libraries(client PUBLIC client_objects)

add_library(gpublas SHARED)
target_link_libraries(gpublas PRIVATE client_objects)
target_include_directories(gpublas INTERFACE include)
set_target_properties(gpublas PROPERTIES SOVERSION 1)
# Its threads and fork handlers must outlive a dlclose.
target_link_options(gpublas PRIVATE LINKER:-z,nodelete)

add_subdirectory(blas)

add_library(formats STATIC
  formats/input.c formats/matrix.c formats/npy.c formats/output.c formats/raw.c formats/text.c)
target_link_libraries(formats PUBLIC protocol m)

add_executable(gpublas-cli
  cli/arguments.c cli/bench.c cli/daemon.c cli/main.c cli/products.c cli/say.c cli/tools.c cli/vectors.c
  cli/resident.c cli/run.c cli/status.c cli/work.c)
target_link_libraries(gpublas-cli PRIVATE client formats PkgConfig::JANSSON ${CMAKE_DL_LIBS})

configure_file(${PROJECT_SOURCE_DIR}/cmake/gpublas.pc.in gpublas.pc @ONLY)
install(TARGETS gpublas gpublas-cli RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(FILES include/gpublas.h DESTINATION include)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gpublas.pc DESTINATION lib/pkgconfig)

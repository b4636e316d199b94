add_executable(gpublas-mpi grid.c job.c main.c ranks.c share.c)
target_link_libraries(gpublas-mpi PRIVATE arguments drop_in_core reference_names scalapack_names)
# It defines the ScaLAPACK functions that it calls, so the linker would take that library for unused.
target_link_libraries(gpublas-mpi PRIVATE -Wl,--no-as-needed scalapack)
set_target_properties(gpublas-mpi PROPERTIES
  ENABLE_EXPORTS ON LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(gpublas-mpi PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS gpublas-mpi RUNTIME DESTINATION bin COMPONENT mpi)

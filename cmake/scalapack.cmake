# Makes the target `scalapack`, if there is an MPI with a ScaLAPACK for it.
option(GPUBLAS_MPI "Build gpublas-mpi if MPI and ScaLAPACK are found" ON)

# Debian ships mpicc apart from mpi.h, and Octave brings in only the first. FindMPI takes that as a
# fatal error, even for an optional package.
find_program(mpi_wrapper NAMES ${MPI_C_COMPILER} mpicc HINTS ${MPI_HOME} ENV MPI_HOME
             PATH_SUFFIXES bin NO_CACHE)
if(GPUBLAS_MPI AND mpi_wrapper)
  execute_process(COMMAND ${mpi_wrapper} -E -include mpi.h -x c /dev/null
                  RESULT_VARIABLE mpi_lacks_header OUTPUT_QUIET ERROR_QUIET)
endif()
if(GPUBLAS_MPI AND NOT mpi_lacks_header)
  find_package(MPI COMPONENTS C QUIET)
endif()
if(MPI_C_FOUND)
  # Debian names it after its MPI.
  if(MPI_C_LIBRARIES MATCHES mpich)
    find_library(SCALAPACK NAMES scalapack-mpich scalapack)
  else()
    find_library(SCALAPACK NAMES scalapack-openmpi scalapack)
  endif()
endif()
if(MPI_C_FOUND AND SCALAPACK)
  add_library(scalapack INTERFACE)
  target_link_libraries(scalapack INTERFACE ${SCALAPACK} MPI::MPI_C)
elseif(GPUBLAS_MPI)
  message(STATUS "gpublas: MPI and ScaLAPACK were not both found, so there will be no gpublas-mpi")
endif()

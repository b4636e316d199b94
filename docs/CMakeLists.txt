# The man pages are these same pages.
find_program(LOWDOWN lowdown)
if(NOT LOWDOWN)
  message(STATUS "gpublas: lowdown was not found, so there will be no man pages")
  return()
endif()

# man_page(NAME SECTION COMPONENT SUMMARY PAGE...)
function(man_page name section component summary)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE pages)
  set(script ${PROJECT_SOURCE_DIR}/scripts/man-page)
  add_custom_command(OUTPUT ${name}.${section} DEPENDS ${script} ${pages} VERBATIM
    COMMAND ${script} ${LOWDOWN} ${name} ${section} ${PROJECT_VERSION} ${summary} ${pages})
  add_custom_target(man-${name} ALL DEPENDS ${name}.${section})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.${section}
    DESTINATION share/man/man${section} COMPONENT ${component})
endfunction()

man_page(gpublas-cli 1 main "run BLAS and LAPACK on matrix files" cli.md files.md)
man_page(gpublas 3 main "BLAS on a GPU, through gpublasd" c-api.md routines.md views.md)
man_page(gpublas-lapack 3 main "LAPACK on a GPU, through gpublasd" lapack.md)
man_page(gpublas-blas 7 main "the drop-in for BLAS and LAPACK" drop-in.md)
man_page(gpublasd 8 main "serve the BLAS of a GPU" daemon.md operations.md security.md)
if(TARGET gpublas-mpi)
  man_page(gpublas-mpi 1 mpi "multiply matrices across machines" cluster.md)
endif()

# What gpublas-mpi shares.
add_library(arguments STATIC arguments.c operands.c messages.c signals.c suggest.c)
target_link_libraries(arguments PUBLIC formats)

add_executable(gpublas-cli
  child.c command_table.c daemon.c device_work.c environment.c main.c progress.c resident.c results.c
  snapshot.c steps.c triangle.c verify.c
  commands/bench.c commands/convert.c commands/decompositions.c commands/info.c commands/names.c
  commands/products.c commands/run.c commands/status.c commands/systems.c commands/top.c
  commands/vectors.c)
target_link_libraries(gpublas-cli PRIVATE client arguments report PkgConfig::JANSSON ${CMAKE_DL_LIBS})

install(TARGETS gpublas-cli RUNTIME DESTINATION bin)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME gpublas-cli)

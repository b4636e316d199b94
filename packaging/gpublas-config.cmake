# Gives gpublas::gpublas, the C library, and gpublas::blas, the drop-in.
include("${CMAKE_CURRENT_LIST_DIR}/gpublas-targets.cmake")

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(harness OBJECT harness.c)
target_link_libraries(harness PUBLIC m)

add_executable(with_gpublas with_gpublas.c)
target_link_libraries(with_gpublas PRIVATE harness gpublas)

if(HAVE_CUDA)
  add_executable(with_cublas with_cublas.c)
  target_link_libraries(with_cublas PRIVATE harness CUDA::cublas CUDA::cudart)
endif()

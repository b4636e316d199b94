set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(caller OBJECT caller.c)
target_link_libraries(caller PUBLIC m)

add_executable(with_gpublas with_gpublas.c)
target_link_libraries(with_gpublas PRIVATE caller gpublas)

if(HAVE_CUDA)
  add_executable(with_cublas with_cublas.c)
  target_link_libraries(with_cublas PRIVATE caller CUDA::cublas CUDA::cudart)
endif()

add_executable(local_calls local_calls.c)
target_link_libraries(local_calls PRIVATE ${OPENBLAS})

add_executable(load_client load_client.c)
target_link_libraries(load_client PRIVATE gpublas Threads::Threads m)

if(TARGET scalapack)
  add_executable(pdgemm pdgemm.c)
  target_link_libraries(pdgemm PRIVATE scalapack)
endif()
foreach(name wide_panels no_arithmetic)
  add_library(${name} MODULE ${name}.c)
  set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${name} PRIVATE -Wno-missing-prototypes)
endforeach()

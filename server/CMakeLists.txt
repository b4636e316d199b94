add_library(planner STATIC
  device/demand.c
  exec/hazards.c
  plan/builder.c plan/column_product.c plan/lower.c plan/plan.c plan/planner.c plan/product.c plan/quaternion.c plan/streaming.c
  plan/slice.c plan/symmetry.c plan/triangular.c plan/untiled.c plan/views.c plan/whole_call.c
  sched/cost_model.c sched/emulation.c sched/fairness.c sched/quotas.c)
target_link_libraries(planner PUBLIC protocol m)

add_library(cpu_backend STATIC
  backend/cpu/cpu.c backend/cpu/kernels.c backend/cpu/lapack.c backend/cpu/openblas.c backend/cpu/openblas_memory.c
  backend/cpu/views.c  util/mailbox.c util/worker.c)
target_link_libraries(cpu_backend PUBLIC protocol Threads::Threads m ${CMAKE_DL_LIBS})
# The element-wise operations copy elements as integers, and convert them in place.
target_compile_options(cpu_backend PRIVATE -fno-strict-aliasing)

add_library(solver STATIC
  solver/block_diagonal.c solver/check.c solver/cholesky.c solver/condition.c solver/context.c
  solver/general_eigen.c solver/hermitian_eigen.c solver/ldl.c solver/least_squares.c solver/lists.c solver/lu.c
  solver/matrix.c solver/operands.c solver/qr.c solver/solver.c solver/svd.c solver/triangle.c)
target_link_libraries(solver PUBLIC protocol m)

add_executable(gpublasd
  config/command_line.c config/config_file.c config/reload.c config/settings.c config/tokens.c
  device/calibration.c device/device.c device/open.c device/solver_lanes.c device/streams.c
  device/unpin_queue.c
  exec/batcher.c exec/buffers.c exec/call_task.c exec/executor.c exec/fast_path.c
  exec/host_mapping.c exec/named_matrices.c exec/pipeline.c exec/ring_reader.c exec/session.c
  exec/solve_task.c exec/staging.c
  main.c server.c
  monitor/metrics.c monitor/systemd.c
  net/acceptor.c net/admin.c net/admin_reserve.c net/connection.c net/connection_table.c net/context.c
  net/deferred_free.c net/handshake.c net/listener.c net/reply_writer.c net/request_reader.c net/suspension.c
  net/timeouts.c
  sched/account.c sched/usage_log.c
  util/log.c util/log_writer.c)
target_include_directories(gpublasd SYSTEM PRIVATE ${HTTP_INCLUDE})
target_link_libraries(gpublasd PRIVATE planner solver cpu_backend PkgConfig::LIBUV PkgConfig::SERVICE ${HTTP})
target_compile_definitions(gpublasd PRIVATE CUDA_MODULE_FROM_BIN="../lib/gpublas/backend-cuda.so")
install(TARGETS gpublasd RUNTIME DESTINATION bin)

# The tests link this with a stand-in for CUDA too, which needs only the toolkit's headers.
if(HAVE_CUDA_HEADERS)
  add_library(cuda_host_code OBJECT backend/cuda/context.c backend/cuda/cuda.c backend/cuda/emulated_gemm.c backend/cuda/graph_cache.c backend/cuda/memory.c
    backend/cuda/solver_stream.c backend/cuda/streams.c backend/cuda/cublas.c)
  target_link_libraries(cuda_host_code PUBLIC protocol)
  target_include_directories(cuda_host_code SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
endif()

if(HAVE_CUDA)
  add_library(backend-cuda MODULE backend/cuda/elementwise.cu backend/cuda/reductions.cu backend/cuda/small_gemm.cu
    backend/cuda/small_vectors.cu backend/cuda/view_maps.cu backend/cuda/view_reductions.cu backend/cuda/view_sort.cu)
  target_link_libraries(backend-cuda PRIVATE cuda_host_code protocol CUDA::cublas CUDA::cudart_static)
  set(cuda_options --extended-lambda -Xcompiler=-Wall,-Wextra)
  if(GPUBLAS_WERROR)
    list(APPEND cuda_options -Werror=all-warnings)
  endif()
  # These kernels are ten times as slow if their elements leave the registers. The check is only for
  # two kinds of GPU, as the compiler spills a few harmless bytes for the others.
  if(GPUBLAS_WERROR AND CMAKE_CUDA_ARCHITECTURES MATCHES "^(75|90)-real$")
    set_source_files_properties(backend/cuda/view_reductions.cu PROPERTIES
      COMPILE_OPTIONS -Xptxas=--warn-on-local-memory-usage,--warning-as-error)
  endif()
  target_compile_options(backend-cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
  target_link_options(backend-cuda PRIVATE LINKER:--no-undefined)
  set_target_properties(backend-cuda PROPERTIES
    PREFIX ""
    CUDA_STANDARD 17
    CUDA_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gpublas
    INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
  install(TARGETS backend-cuda LIBRARY DESTINATION lib/gpublas)
endif()

if(HAVE_CUDA AND TARGET CUDA::cusolver)
  add_library(backend-cusolver MODULE backend/cuda/cusolver.c)
  target_link_libraries(backend-cusolver PRIVATE protocol CUDA::cusolver)
  target_link_options(backend-cusolver PRIVATE LINKER:--no-undefined LINKER:-z,lazy)
  set_target_properties(backend-cusolver PROPERTIES
    PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gpublas
    INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
  install(TARGETS backend-cusolver LIBRARY DESTINATION lib/gpublas)
elseif(HAVE_CUDA)
  message(NOTICE "cuSOLVER was not found, so the GPU will serve BLAS but not LAPACK")
endif()

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Debian keeps Netlib's BLAS in this folder, whichever library is the system's libblas.so.3.
find_file(REFERENCE_BLAS blas/libblas.so.3 PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE} REQUIRED)
find_program(GPUBLAS_PYTHON python3 REQUIRED DOC "A Python with NumPy, msgpack and pytest")

add_compile_definitions(BUILD_FOLDER="${PROJECT_BINARY_DIR}" REFERENCE_BLAS="${REFERENCE_BLAS}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The daemons under test serve TLS with this certificate, which vouches for itself.
find_program(OPENSSL openssl)
if(GNUTLS_INCLUDE AND OPENSSL)
  execute_process(COMMAND ${OPENSSL} req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 3650
    -subj /CN=gpublas-test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
  string(RANDOM LENGTH 32 token)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/token "${token} victim\n")
  file(CHMOD ${CMAKE_CURRENT_BINARY_DIR}/token PERMISSIONS OWNER_READ OWNER_WRITE)
  add_compile_definitions(HAS_TLS=1)
else()
  add_compile_definitions(HAS_TLS=0)
endif()

add_executable(generate_invokers support/generate_invokers.c)
target_link_libraries(generate_invokers PRIVATE c_syntax)
add_custom_command(OUTPUT invokers.c COMMAND generate_invokers > invokers.c DEPENDS generate_invokers)

add_library(support STATIC
  support/check.c support/daemon.c support/invoke.c support/lapack_case.c support/model.c
  support/proxy.c support/random_call.c support/test_case.c support/victim.c invokers.c
  ../client/blas/lapack/routines.c)
target_link_libraries(support PUBLIC client PkgConfig::CMOCKA m ${CMAKE_DL_LIBS})

# These only make a test's data and calls, and work out the expected results, which takes most of a property
# test's time under a sanitizer. TSan still sees the memset and the memcmp of each whole array.
if(GPUBLAS_SANITIZE)
  set_source_files_properties(support/lapack_case.c support/model.c support/test_case.c invokers.c PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=all)
endif()

add_library(direct STATIC support/direct.c)
target_link_libraries(direct PUBLIC cpu_backend)

# Makes a copy of the daemon in the folder NAME, which finds NAME_backend as its CUDA module.
function(daemon_with_backend name)
  set(folder ${PROJECT_BINARY_DIR}/tests/${name})
  set_target_properties(${name}_backend PROPERTIES
    PREFIX "" OUTPUT_NAME backend-cuda LIBRARY_OUTPUT_DIRECTORY ${folder}/lib/gpublas)
  add_custom_target(${name}_daemon ALL
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:gpublasd> ${folder}/bin/gpublasd)
  add_dependencies(${name}_daemon gpublasd ${name}_backend)
endfunction()

add_library(faulty_backend MODULE support/fault_backend.c support/fault_solver.c)
target_link_libraries(faulty_backend PRIVATE cpu_backend)
daemon_with_backend(faulty)

if(HAVE_CUDA_HEADERS)
  add_subdirectory(cuda)
  add_test(NAME cuda_host COMMAND test_cuda_host)
endif()

file(GLOB c_tests CONFIGURE_DEPENDS api/test_*.c cluster/test_*.c drop_in/test_*.c unit/test_*.c)
foreach(file IN LISTS c_tests)
  string(REGEX REPLACE ".*/test_(.*)[.]c" "\\1" name ${file})
  add_executable(test_${name} ${file})
  target_link_libraries(test_${name} PRIVATE support planner direct)
  target_compile_options(test_${name} PRIVATE -Wno-unused-parameter) # cmocka's `state`
  if(name STREQUAL routines) # the longest, so its cases run side by side
    file(STRINGS api/test_routines.c cases REGEX cmocka_unit_test)
    list(TRANSFORM cases REPLACE ".*\\((.*)\\).*" "\\1")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS api/test_routines.c)
    foreach(case IN LISTS cases)
      add_test(NAME routines_${case} COMMAND test_routines ${case})
    endforeach()
  else()
    add_test(NAME ${name} COMMAND test_${name})
  endif()
endforeach()

add_library(stalls OBJECT support/stalls.c)
target_link_options(stalls INTERFACE LINKER:--wrap=__tsan_atomic64_store)
if(GPUBLAS_SANITIZE MATCHES thread)
  target_link_libraries(test_partial_output PRIVATE stalls)
endif()

target_link_options(test_partial_output PRIVATE LINKER:--wrap=transfer_scatter)
target_sources(test_panels PRIVATE ../client/blas/scalapack/panel_copy.c ../client/blas/scalapack/panel_width.c)
target_sources(test_panel_memory PRIVATE ../client/blas/scalapack/panel_memory.c)
target_link_libraries(test_panel_memory PRIVATE drop_in_core)
target_link_libraries(test_offload_model PRIVATE drop_in_core)
target_link_libraries(test_lapack_model PRIVATE drop_in_core drop_in_lapack)
target_sources(test_drop_in_faults PRIVATE ../client/blas/scalapack/panel_memory.c)
target_link_libraries(test_drop_in_faults PRIVATE drop_in_core drop_in_lapack reference_names lapack_reference_names)
target_link_options(test_drop_in_faults PRIVATE LINKER:--wrap=transfer_scatter,--wrap=daemon_link_call,--wrap=offload_call)

file(GLOB python_tests CONFIGURE_DEPENDS */test_*.py)
foreach(file IN LISTS python_tests)
  string(REGEX REPLACE ".*/test_(.*)[.]py" "\\1" name ${file})
  set(python ${GPUBLAS_PYTHON})
  # These need packages from PyPI, which scripts/test --programs installs there.
  if(name MATCHES "^array_api" AND EXISTS ${PROJECT_BINARY_DIR}/wheels/packages)
    set(python ${PROJECT_BINARY_DIR}/wheels/bin/python)
  endif()
  add_test(NAME ${name} COMMAND ${python} -B -m pytest -q -p no:cacheprovider ${file})
endforeach()

# These run again with their clients on TLS. The cases that are marked as local are left out.
foreach(name wire faults)
  add_test(NAME ${name}_over_tls COMMAND ${CMAKE_COMMAND} -E env GPUBLAS_TEST_TLS=1 ${GPUBLAS_PYTHON} -B -m pytest -q
    -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/daemon/test_${name}.py)
endforeach()

add_subdirectory(fuzz)

# Programs that the Python tests run.
add_executable(without programs/without.c)
add_executable(uses_arrays programs/uses_arrays.c)
target_link_libraries(uses_arrays PRIVATE gpublas Threads::Threads)

add_executable(products system/products.c)
target_link_libraries(products PRIVATE gpublas-blas)

# So that the linter knows how they are compiled.
add_library(consumer OBJECT programs/consumer/norm.c)
target_link_libraries(consumer PRIVATE gpublas)
add_library(with_lapacke OBJECT programs/with_lapacke.c)

add_test(NAME generated COMMAND ${PROJECT_SOURCE_DIR}/scripts/generate --check $<TARGET_FILE:generate>)

# The longest start first, so that no core is idle at the end.
set_tests_properties(large faults faults_over_tls lapack_testers mpi netlib programs release scalapack PROPERTIES COST 1000)

# Together these start about 130 daemons. On a GPU a start takes a second alone, but twenty beside
# six other such tests, and the tests would time out.
if("$ENV{GPUBLAS_TEST_BACKEND}" STREQUAL "cuda")
  set_tests_properties(drop_in_faults early_endings faults faults_over_tls lapack_faults processes PROPERTIES RUN_SERIAL ON)
endif()

# OpenBLAS's own threads would spin against the daemon's, and TSan cannot see how they synchronise.
get_directory_property(all_tests TESTS)
set_tests_properties(${all_tests} PROPERTIES TIMEOUT 400 ENVIRONMENT
  "OPENBLAS_NUM_THREADS=1;GPUBLAS_BUILD=${PROJECT_BINARY_DIR};GPUBLAS_SANITIZE=${GPUBLAS_SANITIZE};\
GPUBLAS_REFERENCE_BLAS=${REFERENCE_BLAS}")

set_tests_properties(lapack_testers programs python_accelerate PROPERTIES TIMEOUT 7200) # for GPUBLAS_TEST_ALL_TESTERS

# Without huge pages, TSan spends a fifth of its time in page faults.
set_property(TEST ${all_tests} APPEND PROPERTY ENVIRONMENT TSAN_OPTIONS=no_huge_pages_for_shadow=0)

# These load libgpublas into Python, which must then start with the sanitizer's runtime. Python's own
# leaks are not the library's.
if(GPUBLAS_SANITIZE MATCHES "(^|,)(a)ddress|(^|,)(t)hread")
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=lib${CMAKE_MATCH_2}${CMAKE_MATCH_4}san.so
    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  set_property(TEST lapack_drivers lapack_faults lapack_inputs lapack_results APPEND PROPERTY ENVIRONMENT
    LD_PRELOAD=${runtime} LSAN_OPTIONS=detect_leaks=0)
endif()

# cmocka and pytest both succeed when they skip every case. These are the last lines that each then
# prints. A failure would print more after them, or on the same line.
set_tests_properties(${all_tests} PROPERTIES SKIP_REGULAR_EXPRESSION
  "PASSED  . 0 test.* SKIPPED TEST.S.\n$;\n[0-9]+ skipped in [^\n]*\n$")
# cmocka also succeeds when its filter matches no case, and when a group's teardown fails.
set_tests_properties(${all_tests} PROPERTIES FAIL_REGULAR_EXPRESSION
  " 0 test.s. run;FAILED  . GROUP TEARDOWN")

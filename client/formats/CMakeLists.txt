find_path(CSV_INCLUDE csv.h REQUIRED)
find_library(CSV csv REQUIRED)

# What the programs and the modules share. It keeps no state, so each has a copy of its own.
add_library(format_basics STATIC
  catalog.c file_names.c mat_layout.c matrix.c npy.c number.c source.c sparse.c storage.c)
target_link_libraries(format_basics PUBLIC protocol m)

add_library(formats STATIC
  armadillo.c csv_columns.c csv_dialect.c csv_tokenizer.c destination.c flags.c fortran_records.c
  input.c loaded_file.c matrix_market.c modules.c octave.c octave_values.c output.c raw.c recognise.c
  safetensors.c scanner.c scratch_file.c second_reading.c table.c text.c unicode.c unsupported.c)
target_include_directories(formats SYSTEM PUBLIC ${CSV_INCLUDE})
target_link_libraries(formats PUBLIC format_basics ${CSV} PkgConfig::JANSSON ${CMAKE_DL_LIBS})

# Builds the folder NAME as lib/gpublas/format-NAME.so, if pkg-config knows these libraries.
function(format_module name purpose)
  cmake_parse_arguments(PARSE_ARGV 2 "" "" "" "LIBRARIES;SOURCES")
  pkg_check_modules(FORMAT_${name} QUIET IMPORTED_TARGET GLOBAL ${_LIBRARIES})
  if(NOT FORMAT_${name}_FOUND)
    list(JOIN _LIBRARIES ", " wanted)
    message(STATUS "gpublas: ${purpose} cannot be read or written without the libraries ${wanted}")
    return()
  endif()
  list(TRANSFORM _SOURCES PREPEND ${name}/)
  add_library(format-${name} MODULE ${_SOURCES})
  target_link_libraries(format-${name} PRIVATE format_basics PkgConfig::FORMAT_${name})
  target_link_options(format-${name} PRIVATE LINKER:--as-needed)
  set_target_properties(format-${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gpublas)
  install(TARGETS format-${name} LIBRARY DESTINATION lib/gpublas)
endfunction()

format_module(archive ".npz, xlsx and compressed files" LIBRARIES libarchive expat zlib
  SOURCES compression.c module.c npz.c sheet.c workbook.c xml.c zip.c)
format_module(hdf5 "HDF5, NetCDF and MATLAB 7.3 files" LIBRARIES hdf5>=1.10.7
  SOURCES data_set.c library.c module.c variables.c)
format_module(matlab "MATLAB files" LIBRARIES matio zlib SOURCES library.c module.c read.c)

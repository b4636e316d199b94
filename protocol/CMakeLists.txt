add_library(protocol STATIC
  call/copy.c call/lapack_rules.c call/names.c call/overlap.c call/printable.c call/region.c
  call/routines.c call/status.c call/validate.c call/view_rules.c
  os/address.c os/channel.c os/config_lines.c os/crowding.c os/descriptors.c os/duration.c os/log_line.c
  os/machine_limits.c os/token.c
  wire/call_codec.c wire/fields.c wire/framer.c wire/messages.c wire/name_codec.c
  wire/reports.c wire/ring.c)
target_link_libraries(protocol PUBLIC PkgConfig::MSGPACK)

# GnuTLS is loaded at run time, so the build needs only its headers.
find_path(GNUTLS_INCLUDE gnutls/gnutls.h)
if(GNUTLS_INCLUDE)
  target_sources(protocol PRIVATE os/gnutls_library.c os/tls.c)
  target_include_directories(protocol SYSTEM PRIVATE ${GNUTLS_INCLUDE})
  target_link_libraries(protocol PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
else()
  target_sources(protocol PRIVATE os/tls_absent.c)
  message(STATUS "gpublas: GnuTLS's headers were not found, so tls:// addresses will be refused")
endif()

add_library(c_syntax STATIC generator/c_syntax.c)
target_link_libraries(c_syntax PUBLIC protocol)
add_executable(generate generator/generate.c generator/drop_in.c generator/function_lists.c generator/json.c)
target_link_libraries(generate PRIVATE c_syntax)
set_target_properties(generate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Makes the file NAME in the caller's build folder, from a template with generated sections.
function(generate_file template name)
  add_custom_command(OUTPUT ${name}
    COMMAND generate < ${CMAKE_CURRENT_SOURCE_DIR}/${template} > ${name}.new
    COMMAND ${CMAKE_COMMAND} -E rename ${name}.new ${name}
    DEPENDS generate ${template})
  # With this, the targets that share the file do not each make it at once.
  add_custom_target(generated_${name} DEPENDS ${name})
endfunction()

set(routines_json ${PROJECT_BINARY_DIR}/share/gpublas/routines.json)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/gpublas)
add_custom_command(OUTPUT ${routines_json} COMMAND generate --json > ${routines_json} DEPENDS generate)
add_custom_target(routines_json ALL DEPENDS ${routines_json})
install(FILES ${routines_json} DESTINATION share/gpublas)

/* Loads GnuTLS, and gives its functions without their prefix. It stays loaded, and any thread may
 * call. */
#ifndef PROTOCOL_OS_GNUTLS_LIBRARY_H
#define PROTOCOL_OS_GNUTLS_LIBRARY_H

#include "protocol/call/status.h"

#include <gnutls/gnutls.h>

// clang-format off
#define GNUTLS_FUNCTIONS(X) \
    X(init) X(deinit) X(priority_set_direct) X(credentials_set) X(transport_set_ptr2) \
    X(handshake) X(handshake_set_timeout) X(record_recv) X(record_send) X(record_check_pending) \
    X(record_get_direction) X(bye) X(alert_send_appropriate) X(error_is_fatal) X(strerror) \
    X(server_name_set) X(session_set_verify_cert2) X(session_get_verify_cert_status) \
    X(certificate_verification_status_print) X(certificate_allocate_credentials) \
    X(certificate_free_credentials) X(certificate_free_cas) \
    X(certificate_set_x509_key_file) X(certificate_set_x509_trust_file) \
    X(certificate_set_x509_system_trust) X(transport_set_pull_function) \
    X(transport_set_push_function)
// clang-format on

#define GNUTLS_POINTER(name) __typeof__(gnutls_##name) *(name);
typedef struct {
    GNUTLS_FUNCTIONS(GNUTLS_POINTER)
    gnutls_free_function *free;
} gnutls_functions;

/* This is filled in once `gnutls_library_load` has succeeded. */
extern gnutls_functions gnutls;

status gnutls_library_load(failure *error);

#endif

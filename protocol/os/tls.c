#include "protocol/os/tls.h"

#include "protocol/call/numbers.h"
#include "protocol/os/gnutls_library.h"

#include <arpa/inet.h>
#include <errno.h>
#include <gnutls/x509.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The fastest of the standard's ciphers comes first. */
#define ONLY_TLS_1_3 \
    "NORMAL:-VERS-ALL:+VERS-TLS1.3:-CIPHER-ALL:+AES-128-GCM:+AES-256-GCM:+CHACHA20-POLY1305"

enum { RECORD_BYTES = 16384 }; /* the most that TLS puts in one */
enum { AHEAD_BYTES = 8 * RECORD_BYTES };

/* A client has one of these too, which holds only its authorities. */
struct tls_identity {
    gnutls_certificate_credentials_t credentials;
    int references;
};

typedef struct tls_session {
    gnutls_session_t session;
    tls_identity *identity;
    int socket;
    bool is_established, is_at_end;
    bool has_unsent_record; /* GnuTLS has encrypted a record, and the socket has not taken all of
                               it. */
    bool has_more; /* Another record follows the one being sent, so they can share a packet. */

    /* GnuTLS reads each record's header and body separately, so a bulk transfer reads ahead. */
    char *ahead;
    size_t ahead_start, ahead_end;
    bool leaves_socket_alone;

    char host[256]; /* empty in the daemon */
    gnutls_typed_vdata_st expected[2];
} tls_session;

static status new_identity(tls_identity **out, failure *error)
{
    if (gnutls_library_load(error) != STATUS_OK)
        return STATUS_UNSUPPORTED;
    tls_identity *fresh = calloc(1, sizeof *fresh);
    if (!fresh || gnutls.certificate_allocate_credentials(&fresh->credentials) < 0) {
        free(fresh);
        return fail(error, STATUS_NO_MEMORY, "out of memory");
    }
    fresh->references = 1;
    *out = fresh;
    return STATUS_OK;
}

void tls_identity_release(tls_identity *identity)
{
    if (!identity || --identity->references > 0)
        return;
    gnutls.certificate_free_credentials(identity->credentials);
    free(identity);
}

/* GnuTLS does not say why it cannot read a file. */
static status require_readable(const char *file, failure *error)
{
    return access(file, R_OK) == 0
               ? STATUS_OK
               : fail(error, STATUS_ARGUMENT, "cannot read %s: %s", file, strerror(errno));
}

status tls_identity_load(const char *certificate_file, const char *key_file, tls_identity **out,
                         failure *error)
{
    tls_identity *fresh = NULL;
    if (require_readable(certificate_file, error) != STATUS_OK ||
        require_readable(key_file, error) != STATUS_OK || new_identity(&fresh, error) != STATUS_OK)
        return error->code;
    const int code = gnutls.certificate_set_x509_key_file(fresh->credentials, certificate_file,
                                                          key_file, GNUTLS_X509_FMT_PEM);
    if (code >= 0) {
        *out = fresh;
        return STATUS_OK;
    }
    tls_identity_release(fresh);
    return fail(error, STATUS_ARGUMENT, "cannot use the certificate %s with the key %s: %s",
                certificate_file, key_file, gnutls.strerror(code));
}

static void explain_distrust(const tls_session *t, failure *error)
{
    const unsigned faults = gnutls.session_get_verify_cert_status(t->session);
    gnutls_datum_t text = {0};
    gnutls.certificate_verification_status_print(faults, GNUTLS_CRT_X509, &text, 0);
    failure_set(error, STATUS_PERMISSION, "certificate", "cannot trust the daemon as %s: %s%s",
                t->host, text.data ? (const char *)text.data : "",
                faults & GNUTLS_CERT_SIGNER_NOT_FOUND
                    ? "GPUBLAS_TLS_CA names a file of authorities to trust"
                    : "The token was not sent");
    (*gnutls.free)(text.data);
}

static handshake_result shake_hands(channel *c, failure *error)
{
    tls_session *t = c->tls;
    const int code = t->is_established ? 0 : gnutls.handshake(t->session);
    if (code == 0 && *t->host) /* The system's authorities take a megabyte. */
        gnutls.certificate_free_cas(t->identity->credentials);
    t->is_established = code == 0;
    if (code == 0)
        return HANDSHAKE_DONE;
    if (!gnutls.error_is_fatal(code))
        return gnutls.record_get_direction(t->session) ? HANDSHAKE_MUST_WRITE : HANDSHAKE_MUST_READ;
    gnutls.alert_send_appropriate(t->session, code);
    if (code == GNUTLS_E_CERTIFICATE_VERIFICATION_ERROR)
        explain_distrust(t, error);
    else
        failure_set(error, STATUS_PROTOCOL, "", "the TLS handshake failed: %s%s",
                    gnutls.strerror(code),
                    *t->host ? " The port may not be a tls:// one, or the daemon may be at its "
                               "limit of connections"
                             : "");
    return HANDSHAKE_FAILED;
}

static ssize_t fail_like_socket(ssize_t code)
{
    errno = gnutls.error_is_fatal((int)code) ? ECONNRESET : EAGAIN;
    return -1;
}

/* The buffer lasts only until a read finds the socket empty. */
static ssize_t read_socket(tls_session *t, void *into, size_t capacity)
{
    if (t->leaves_socket_alone && t->ahead_start == t->ahead_end) {
        errno = EAGAIN;
        return -1;
    }
    if (!t->ahead && capacity >= RECORD_BYTES)
        t->ahead = malloc(AHEAD_BYTES);
    if (!t->ahead)
        return recv(t->socket, into, capacity, 0);
    if (t->ahead_start == t->ahead_end) {
        const ssize_t got = recv(t->socket, t->ahead, AHEAD_BYTES, 0);
        if (got <= 0) {
            free(t->ahead);
            t->ahead = NULL;
            return got;
        }
        t->ahead_start = 0;
        t->ahead_end = (size_t)got;
    }
    const size_t bytes = (size_t)min64((int64_t)capacity, (int64_t)(t->ahead_end - t->ahead_start));
    memcpy(into, t->ahead + t->ahead_start, bytes);
    t->ahead_start += bytes;
    return (ssize_t)bytes;
}

/* A stream that ends without TLS's own notice counts as ended. Every message and payload gives its
 * own length, so a cut cannot go unnoticed. GnuTLS is not told, as it would then refuse to send the
 * replies that the peer may still be reading. */
static ssize_t pull(gnutls_transport_ptr_t session, void *into, size_t capacity)
{
    tls_session *t = session;
    const ssize_t got = read_socket(t, into, capacity);
    if (got != 0 || !t->is_established)
        return got;
    t->is_at_end = true;
    errno = EAGAIN;
    return -1;
}

static ssize_t push(gnutls_transport_ptr_t session, const void *from, size_t bytes)
{
    const tls_session *t = session;
    return send(t->socket, from, bytes, MSG_NOSIGNAL | (t->has_more ? MSG_MORE : 0));
}

static ssize_t receive_record(channel *c, struct msghdr *message)
{
    message->msg_controllen = 0;
    const ssize_t got =
        gnutls.record_recv(c->tls->session, message->msg_iov->iov_base, message->msg_iov->iov_len);
    return got >= 0 ? got : c->tls->is_at_end ? 0 : fail_like_socket(got);
}

static ssize_t receive_buffered(channel *c, struct msghdr *message)
{
    c->tls->leaves_socket_alone = true;
    const ssize_t got = receive_record(c, message);
    c->tls->leaves_socket_alone = false;
    return got;
}

/* When GnuTLS is called again, it finishes its unsent record and only then counts those bytes. */
static ssize_t send_records(channel *c, const struct msghdr *message)
{
    ssize_t total = 0;
    for (const struct iovec *part = message->msg_iov; part < message->msg_iov + message->msg_iovlen;
         part++) {
        for (size_t done = 0; done < part->iov_len;) {
            c->tls->has_more = part->iov_len - done > RECORD_BYTES;
            const ssize_t sent = gnutls.record_send(
                c->tls->session, (const char *)part->iov_base + done, part->iov_len - done);
            c->tls->has_more = false;
            c->tls->has_unsent_record = sent < 0;
            if (sent < 0)
                return total > 0 ? total : fail_like_socket(sent);
            done += (size_t)sent;
            total += sent;
        }
    }
    return total;
}

static size_t buffered_bytes(const channel *c)
{
    return gnutls.record_check_pending(c->tls->session) + c->tls->ahead_end - c->tls->ahead_start;
}

static void finish(channel *c)
{
    if (c->tls->is_established && !c->tls->has_unsent_record)
        gnutls.bye(c->tls->session, GNUTLS_SHUT_WR);
}

static void release(channel *c)
{
    if (c->tls->session)
        gnutls.deinit(c->tls->session);
    tls_identity_release(c->tls->identity);
    free(c->tls->ahead);
    free(c->tls);
    *c = channel_plain(c->socket);
}

/* The caller keeps the handshake's deadline. */
static status start_session(channel *c, unsigned role, tls_identity *identity, failure *error)
{
    static const channel_ops ops = {false,          shake_hands,      receive_record, send_records,
                                    buffered_bytes, receive_buffered, finish,         release};
    tls_session *t = calloc(1, sizeof *t);
    if (!t)
        return fail(error, STATUS_NO_MEMORY, "out of memory");
    t->socket = c->socket;
    t->identity = identity;
    identity->references++;
    *c = (channel){&ops, c->socket, t};
    int code = gnutls.init(&t->session, role | GNUTLS_NONBLOCK | GNUTLS_NO_TICKETS);
    if (code < 0)
        t->session = NULL;
    if (code >= 0)
        code = gnutls.priority_set_direct(t->session, ONLY_TLS_1_3, NULL);
    if (code >= 0)
        code = gnutls.credentials_set(t->session, GNUTLS_CRD_CERTIFICATE, identity->credentials);
    if (code < 0) {
        release(c);
        return fail(error, STATUS_SYSTEM, "cannot start TLS: %s", gnutls.strerror(code));
    }
    gnutls.handshake_set_timeout(t->session, 0);
    gnutls.transport_set_ptr2(t->session, t, t);
    gnutls.transport_set_pull_function(t->session, pull);
    gnutls.transport_set_push_function(t->session, push);
    return STATUS_OK;
}

status tls_accept(channel *c, tls_identity *identity, failure *error)
{
    return start_session(c, GNUTLS_SERVER, identity, error);
}

static status load_authorities(const tls_identity *into, const char *file, failure *error)
{
    if (!*file)
        return gnutls.certificate_set_x509_system_trust(into->credentials) > 0
                   ? STATUS_OK
                   : fail(error, STATUS_PERMISSION,
                          "this system has no certificate authorities; set GPUBLAS_TLS_CA to a "
                          "file of them");
    if (require_readable(file, error) != STATUS_OK)
        return STATUS_ARGUMENT;
    return gnutls.certificate_set_x509_trust_file(into->credentials, file, GNUTLS_X509_FMT_PEM) > 0
               ? STATUS_OK
               : fail(error, STATUS_ARGUMENT, "%s holds no certificate in PEM format", file);
}

static void expect_host(tls_session *t, const char *host)
{
    struct in6_addr numeric;
    snprintf(t->host, sizeof t->host, "%s", host);
    t->expected[0] = (gnutls_typed_vdata_st){GNUTLS_DT_DNS_HOSTNAME, (unsigned char *)t->host, 0};
    t->expected[1] = (gnutls_typed_vdata_st){GNUTLS_DT_KEY_PURPOSE_OID,
                                             (unsigned char *)GNUTLS_KP_TLS_WWW_SERVER, 0};
    gnutls.session_set_verify_cert2(t->session, t->expected, COUNT_OF(t->expected), 0);
    if (inet_pton(AF_INET, host, &numeric) != 1 && inet_pton(AF_INET6, host, &numeric) != 1)
        gnutls.server_name_set(t->session, GNUTLS_NAME_DNS, host, strlen(host));
}

status tls_connect(channel *c, const char *host, const char *authorities_file, failure *error)
{
    tls_identity *authorities = NULL;
    status result = new_identity(&authorities, error);
    if (result == STATUS_OK)
        result = load_authorities(authorities, authorities_file, error);
    if (result == STATUS_OK)
        result = start_session(c, GNUTLS_CLIENT, authorities, error);
    if (result == STATUS_OK)
        expect_host(c->tls, host);
    tls_identity_release(authorities);
    return result;
}

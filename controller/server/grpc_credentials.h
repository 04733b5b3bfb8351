#pragma once

#include <memory>

#include "net/serving_certificate.h"

namespace grpc {
class ServerCredentials;
}

namespace berth {

// TLS with whatever the certificate is at each handshake. It must outlive the server. Clients are
// asked for a certificate of their own, which is left to be judged with their requests.
Result<std::shared_ptr<grpc::ServerCredentials>> tls_credentials(
    net::ServingCertificate& certificate, const net::TlsPolicy& policy);

}  // namespace berth

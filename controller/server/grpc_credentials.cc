#include "controller/server/grpc_credentials.h"

#include <grpc/grpc_security.h>
#include <grpcpp/security/server_credentials.h>

#include <cstdlib>

namespace berth {
namespace {

// gRPC's C++ credentials can follow files, but not a certificate that starts out in memory.
class RenewingCredentials final : public grpc::ServerCredentials {
 public:
  explicit RenewingCredentials(net::ServingCertificate& certificate) : certificate_(certificate) {}

  void SetAuthMetadataProcessor(const std::shared_ptr<grpc::AuthMetadataProcessor>&) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    grpc_server_credentials* credentials = grpc_ssl_server_credentials_create_with_options(
        grpc_ssl_server_credentials_create_options_using_config_fetcher(
            GRPC_SSL_REQUEST_CLIENT_CERTIFICATE_BUT_DONT_VERIFY, &fetch, &certificate_));
    const int port = grpc_server_add_http2_port(server, address.c_str(), credentials);
    grpc_server_credentials_release(credentials);
    return port;
  }

  static grpc_ssl_certificate_config_reload_status fetch(
      void* certificate, grpc_ssl_server_certificate_config** config) {
    const net::KeyPair pair = static_cast<net::ServingCertificate*>(certificate)->key_pair();
    const grpc_ssl_pem_key_cert_pair pem{pair.key.c_str(), pair.certificate.c_str()};
    // gRPC insists on an authority for clients, though it verifies none of them.
    *config = grpc_ssl_server_certificate_config_create(pair.certificate.c_str(), &pem, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

  net::ServingCertificate& certificate_;
};

}  // namespace

Result<std::shared_ptr<grpc::ServerCredentials>> tls_credentials(
    net::ServingCertificate& certificate, const net::TlsPolicy& policy) {
  // gRPC speaks TLS 1.2 and 1.3, and its only setting is this variable, which it reads once. So
  // TLS 1.2 is shut out by leaving it one cipher, which needs a shared key that nobody has.
  const Result<std::string> ciphers = policy.min_version == "VersionTLS13"
                                          ? "PSK-AES256-GCM-SHA384"
                                          : net::openssl_cipher_list(policy);
  if (!ciphers) return error_of(ciphers);
  if (!ciphers->empty())
    setenv("GRPC_SSL_CIPHER_SUITES", ciphers->c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
  return std::make_shared<RenewingCredentials>(certificate);
}

}  // namespace berth

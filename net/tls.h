#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

struct ssl_ctx_st;
struct ssl_st;

namespace berth::net {

// PEM text. The certificate may be followed by its issuers.
struct KeyPair {
  std::string certificate;
  std::string key;

  bool operator==(const KeyPair&) const = default;
};

// As Kubernetes' --tls-min-version and --tls-cipher-suites.
struct TlsPolicy {
  std::string min_version;           // VersionTLS10 to VersionTLS13. Empty means VersionTLS12.
  std::vector<std::string> ciphers;  // IANA names. Empty means ECDHE with an AEAD.
};

Result<> validate(const TlsPolicy& policy);

// The policy's ciphers for TLS 1.2 and older, as an OpenSSL cipher list. Empty if it names none.
Result<std::string> openssl_cipher_list(const TlsPolicy& policy);

struct ClientTls {
  std::string authorities;  // PEM. Empty means the system's.
  bool skip_verification = false;
  KeyPair identity;  // May be empty.
};

// The settings that sessions share. Immutable, so any thread may use it.
class TlsContext {
 public:
  using Shared = std::shared_ptr<const TlsContext>;

  static Result<Shared> for_client(const ClientTls& settings);
  // Asks clients for a certificate, and leaves judging it to whoever handles their requests.
  static Result<Shared> for_server(const KeyPair& identity, const TlsPolicy& policy);

  TlsContext();
  TlsContext(const TlsContext&) = delete;
  TlsContext& operator=(const TlsContext&) = delete;
  ~TlsContext();

  // The caller owns the session. A client's verifies `server_name`; a server's takes none.
  ssl_st* new_session(const std::string& server_name) const;

 private:
  ssl_ctx_st* context_;
};

struct Subject {
  std::string common_name;
  std::vector<std::string> organizations;

  bool operator==(const Subject&) const = default;
};

struct CertificateRequest {
  Subject subject;
  std::vector<std::string> hosts;   // Names and IP addresses.
  const KeyPair* issuer = nullptr;  // Without one it signs itself, and may sign others.
};

// A new P-256 key, and a certificate for it that lasts ten years.
Result<KeyPair> make_certificate(const CertificateRequest& request);

// Whom the first certificate in `chain` names, if one of `authorities` vouches for it as a client.
Result<Subject> verify_client_certificate(std::string_view chain, std::string_view authorities);

// Whether the text holds at least one certificate, and no broken one.
Result<> check_certificates(std::string_view pem);

// What the other side of a session presented, as PEM.
std::string peer_certificates(const ssl_st* session);
// Why its certificate was refused, or empty.
std::string_view verification_problem(const ssl_st* session);

std::string sha256(std::string_view bytes);

}  // namespace berth::net

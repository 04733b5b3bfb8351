#include "net/tls.h"

#include <openssl/ssl.h>

#include <algorithm>

#include "base/text.h"
#include "net/openssl.h"
#include "net/url.h"

namespace berth::net {
namespace {

// The names that Kubernetes takes. OpenSSL knows more, some of which do not encrypt.
constexpr std::string_view kCipherNames[] = {
    "TLS_AES_128_GCM_SHA256",
    "TLS_AES_256_GCM_SHA384",
    "TLS_CHACHA20_POLY1305_SHA256",
    "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA",
    "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256",
    "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
    "TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA",
    "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
    "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
    "TLS_ECDHE_ECDSA_WITH_RC4_128_SHA",
    "TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA",
    "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA",
    "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256",
    "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
    "TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA",
    "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
    "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256",
    "TLS_ECDHE_RSA_WITH_RC4_128_SHA",
    "TLS_RSA_WITH_3DES_EDE_CBC_SHA",
    "TLS_RSA_WITH_AES_128_CBC_SHA",
    "TLS_RSA_WITH_AES_128_CBC_SHA256",
    "TLS_RSA_WITH_AES_128_GCM_SHA256",
    "TLS_RSA_WITH_AES_256_CBC_SHA",
    "TLS_RSA_WITH_AES_256_GCM_SHA384",
    "TLS_RSA_WITH_RC4_128_SHA",
};

// TLS 1.3's suites are always on, as in Go. RC4 and 3DES never are.
bool is_selectable(std::string_view cipher) {
  const auto has = [&](std::string_view part) { return cipher.find(part) != cipher.npos; };
  return has("_WITH_") && !has("_RC4_") && !has("_3DES_");
}

Result<int> parse_tls_version(std::string_view name) {
  if (name == "VersionTLS10") return TLS1_VERSION;
  if (name == "VersionTLS11") return TLS1_1_VERSION;
  if (name == "VersionTLS12" || name.empty()) return TLS1_2_VERSION;
  if (name == "VersionTLS13") return TLS1_3_VERSION;
  return invalid("unknown TLS version {}; use VersionTLS10 to VersionTLS13", quote(name));
}

Result<> use_identity(SSL_CTX* context, const KeyPair& identity) {
  const auto chain = openssl::read_certificates(identity.certificate);
  if (!chain) return error_of(chain);
  const auto key = openssl::read_key(identity.key);
  if (!key) return error_of(key);
  if (!SSL_CTX_use_cert_and_key(context, chain->front().get(), key->get(), nullptr, 1)) {
    return openssl::last_error("the certificate cannot be used with this key");
  }
  for (size_t i = 1; i < chain->size(); ++i) SSL_CTX_add1_chain_cert(context, (*chain)[i].get());
  return {};
}

}  // namespace

Result<std::string> openssl_cipher_list(const TlsPolicy& policy) {
  if (policy.ciphers.empty()) return "ECDHE+AESGCM:ECDHE+CHACHA20";
  std::string list;
  for (std::string name : policy.ciphers) {
    if (name.ends_with("_WITH_CHACHA20_POLY1305")) name += "_SHA256";  // Go's older spelling.
    if (std::ranges::find(kCipherNames, name) == std::end(kCipherNames)) {
      return invalid("unknown cipher suite {}{}", quote(name), did_you_mean(name, kCipherNames));
    }
    if (!is_selectable(name)) continue;
    if (!list.empty()) list += ':';
    list += OPENSSL_cipher_name(name.c_str());
  }
  return list;
}

Result<> validate(const TlsPolicy& policy) {
  if (auto version = parse_tls_version(policy.min_version); !version) return error_of(version);
  if (auto ciphers = openssl_cipher_list(policy); !ciphers) return error_of(ciphers);
  return {};
}

TlsContext::TlsContext() : context_(SSL_CTX_new(TLS_method())) {
  SSL_CTX_set_options(context_, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_session_cache_mode(context_, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context_, 0);
}

TlsContext::~TlsContext() { SSL_CTX_free(context_); }

Result<TlsContext::Shared> TlsContext::for_client(const ClientTls& settings) {
  auto made = std::make_shared<TlsContext>();
  SSL_CTX* context = made->context_;
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_verify(context, settings.skip_verification ? SSL_VERIFY_NONE : SSL_VERIFY_PEER,
                     nullptr);
  if (!settings.authorities.empty()) {
    const auto added =
        openssl::add_authorities(SSL_CTX_get_cert_store(context), settings.authorities);
    if (!added) return error_of(added);
  } else if (!settings.skip_verification) {
    SSL_CTX_set_default_verify_paths(context);
  }
  if (settings.identity != KeyPair{}) {
    if (auto used = use_identity(context, settings.identity); !used) return error_of(used);
  }
  return made;
}

Result<TlsContext::Shared> TlsContext::for_server(const KeyPair& identity,
                                                  const TlsPolicy& policy) {
  const auto version = parse_tls_version(policy.min_version);
  if (!version) return error_of(version);
  const auto ciphers = openssl_cipher_list(policy);
  if (!ciphers) return error_of(ciphers);

  auto made = std::make_shared<TlsContext>();
  SSL_CTX* context = made->context_;
  SSL_CTX_set_min_proto_version(context, ciphers->empty() ? TLS1_3_VERSION : *version);
  // OpenSSL 3 speaks the versions before 1.2 only at its lowest level.
  if (*version < TLS1_2_VERSION) SSL_CTX_set_security_level(context, 0);
  if (!ciphers->empty() && !SSL_CTX_set_cipher_list(context, ciphers->c_str())) {
    return openssl::last_error("none of the cipher suites is available");
  }
  SSL_CTX_set_options(context, SSL_OP_CIPHER_SERVER_PREFERENCE);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, [](int, X509_STORE_CTX*) { return 1; });
  if (auto used = use_identity(context, identity); !used) return error_of(used);
  return made;
}

SSL* TlsContext::new_session(const std::string& server_name) const {
  SSL* session = SSL_new(context_);
  if (is_ip_address(server_name)) {
    X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), server_name.c_str());
  } else if (!server_name.empty()) {
    SSL_set_tlsext_host_name(session, server_name.c_str());
    SSL_set_hostflags(session,
                      X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS | X509_CHECK_FLAG_NEVER_CHECK_SUBJECT);
    SSL_set1_host(session, server_name.c_str());
  }
  return session;
}

std::string peer_certificates(const SSL* session) {
  const X509* leaf = SSL_get0_peer_certificate(session);
  if (!leaf) return {};
  std::string pem = openssl::to_pem(leaf);
  const STACK_OF(X509)* chain = SSL_get_peer_cert_chain(session);
  for (int i = 0; i < sk_X509_num(chain); ++i) {
    if (sk_X509_value(chain, i) != leaf) pem += openssl::to_pem(sk_X509_value(chain, i));
  }
  return pem;
}

std::string_view verification_problem(const SSL* session) {
  const long result = SSL_get_verify_result(session);
  if (result == X509_V_OK || SSL_get_verify_mode(session) == SSL_VERIFY_NONE) return {};
  return X509_verify_cert_error_string(result);
}

}  // namespace berth::net

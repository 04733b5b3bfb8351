#include <fmt/format.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "net/openssl.h"
#include "net/tls.h"
#include "net/url.h"

namespace berth::net {
namespace openssl {
namespace {

using Bio = Owned<BIO, BIO_free>;

Bio reader_of(std::string_view text) {
  return Bio(BIO_new_mem_buf(text.empty() ? "" : text.data(), static_cast<int>(text.size())));
}

std::string written_by(const auto& write) {
  const Bio out(BIO_new(BIO_s_mem()));
  write(out.get());
  char* data = nullptr;
  const auto size = static_cast<size_t>(BIO_get_mem_data(out.get(), &data));
  return {data, size};
}

// Without this OpenSSL would ask the terminal.
int no_passphrase(char*, int, int, void*) { return -1; }

}  // namespace

tl::unexpected<Error> last_error(std::string_view what) {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return reason ? invalid("{} ({})", what, reason) : invalid("{}", what);
}

Result<std::vector<Certificate>> read_certificates(std::string_view pem) {
  std::vector<Certificate> certificates;
  const Bio in = reader_of(pem);
  while (X509* next = PEM_read_bio_X509(in.get(), nullptr, no_passphrase, nullptr)) {
    certificates.emplace_back(next);
  }
  if (certificates.empty() || ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    return last_error("not a PEM certificate");
  }
  ERR_clear_error();
  return certificates;
}

Result<Key> read_key(std::string_view pem) {
  Key key(PEM_read_bio_PrivateKey(reader_of(pem).get(), nullptr, no_passphrase, nullptr));
  if (!key) return last_error("not an unencrypted PEM key");
  return key;
}

Result<> add_authorities(X509_STORE* store, std::string_view pem) {
  const auto certificates = read_certificates(pem);
  if (!certificates) return error_of(certificates);
  for (const Certificate& one : *certificates) X509_STORE_add_cert(store, one.get());
  // As in Go, a listed certificate is trusted even if it is not a root.
  X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);
  return {};
}

std::string to_pem(const X509* certificate) {
  return written_by([&](BIO* out) { PEM_write_bio_X509(out, certificate); });
}

}  // namespace openssl

namespace {

bool set_subject(X509* certificate, const Subject& subject) {
  const auto add = [&](int field, const std::string& text) {
    return X509_NAME_add_entry_by_NID(X509_get_subject_name(certificate), field, MBSTRING_UTF8,
                                      reinterpret_cast<const unsigned char*>(text.c_str()), -1, -1,
                                      0) == 1;
  };
  for (const std::string& organization : subject.organizations) {
    if (!add(NID_organizationName, organization)) return false;
  }
  return add(NID_commonName, subject.common_name);
}

std::vector<std::string> subject_fields(const X509* certificate, int field) {
  std::vector<std::string> values;
  const X509_NAME* name = X509_get_subject_name(certificate);
  for (int at = -1; (at = X509_NAME_get_index_by_NID(name, field, at)) >= 0;) {
    unsigned char* text = nullptr;
    const int size =
        ASN1_STRING_to_UTF8(&text, X509_NAME_ENTRY_get_data(X509_NAME_get_entry(name, at)));
    if (size >= 0) values.emplace_back(reinterpret_cast<char*>(text), size);
    OPENSSL_free(text);
  }
  return values;
}

bool set_extensions(X509* certificate, X509* issuer, const std::vector<std::string>& hosts) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  const auto add = [&](int kind, const char* value) {
    const openssl::Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_conf_nid(nullptr, &context, kind, value));
    return extension && X509_add_ext(certificate, extension.get(), -1) == 1;
  };
  std::string names;
  for (const std::string& host : hosts) {
    names +=
        fmt::format("{}{}:{}", names.empty() ? "" : ",", is_ip_address(host) ? "IP" : "DNS", host);
  }
  const bool signs = issuer == certificate;
  return add(NID_basic_constraints, signs ? "critical,CA:TRUE" : "critical,CA:FALSE") &&
         add(NID_key_usage, signs ? "digitalSignature,keyCertSign" : "digitalSignature") &&
         add(NID_subject_key_identifier, "hash") && add(NID_authority_key_identifier, "keyid") &&
         (names.empty() || add(NID_subject_alt_name, names.c_str()));
}

Result<KeyPair> issue(const CertificateRequest& request, X509* issuer, EVP_PKEY* issuer_key) {
  constexpr long kHour = 3600;
  const openssl::Key key(EVP_EC_gen("P-256"));
  const openssl::Certificate owned(X509_new());
  X509* certificate = owned.get();
  if (!issuer) issuer = certificate;
  uint64_t serial = 0;
  if (!key || !RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) ||
      !X509_set_version(certificate, X509_VERSION_3) ||
      !ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial | 1) ||
      !X509_gmtime_adj(X509_getm_notBefore(certificate), -kHour) ||
      !X509_gmtime_adj(X509_getm_notAfter(certificate), kHour * 24 * 3650) ||
      !X509_set_pubkey(certificate, key.get()) || !set_subject(certificate, request.subject) ||
      !X509_set_issuer_name(certificate, X509_get_subject_name(issuer)) ||
      !set_extensions(certificate, issuer, request.hosts) ||
      !X509_sign(certificate, issuer_key ? issuer_key : key.get(), EVP_sha256())) {
    return openssl::last_error("cannot make a certificate");
  }
  return KeyPair{.certificate = openssl::to_pem(certificate),
                 .key = openssl::written_by([&](BIO* out) {
                   PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
                 })};
}

void free_borrowing_stack(STACK_OF(X509) * stack) { sk_X509_free(stack); }

}  // namespace

Result<KeyPair> make_certificate(const CertificateRequest& request) {
  if (!request.issuer) return issue(request, nullptr, nullptr);
  const auto chain = openssl::read_certificates(request.issuer->certificate);
  if (!chain) return error_of(chain);
  const auto key = openssl::read_key(request.issuer->key);
  if (!key) return error_of(key);
  return issue(request, chain->front().get(), key->get());
}

Result<Subject> verify_client_certificate(std::string_view chain, std::string_view authorities) {
  const auto presented = openssl::read_certificates(chain);
  if (!presented) return error_of(presented);
  const openssl::Owned<X509_STORE, X509_STORE_free> store(X509_STORE_new());
  if (auto added = openssl::add_authorities(store.get(), authorities); !added) {
    return error_of(added);
  }
  const openssl::Owned<STACK_OF(X509), free_borrowing_stack> issuers(sk_X509_new_null());
  for (const auto& certificate : *presented) sk_X509_push(issuers.get(), certificate.get());

  X509* leaf = presented->front().get();
  const openssl::Owned<X509_STORE_CTX, X509_STORE_CTX_free> check(X509_STORE_CTX_new());
  if (!X509_STORE_CTX_init(check.get(), store.get(), leaf, issuers.get()) ||
      !X509_STORE_CTX_set_purpose(check.get(), X509_PURPOSE_SSL_CLIENT) ||
      X509_verify_cert(check.get()) != 1) {
    ERR_clear_error();
    return invalid("{}", X509_verify_cert_error_string(X509_STORE_CTX_get_error(check.get())));
  }
  const std::vector<std::string> names = subject_fields(leaf, NID_commonName);
  if (names.empty() || names.back().empty()) return invalid("it has no common name");
  return Subject{.common_name = names.back(),
                 .organizations = subject_fields(leaf, NID_organizationName)};
}

Result<> check_certificates(std::string_view pem) {
  const auto certificates = openssl::read_certificates(pem);
  if (!certificates) return error_of(certificates);
  return {};
}

std::string sha256(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

}  // namespace berth::net

#pragma once

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

// Owners of OpenSSL's objects, for this folder's own use.
namespace berth::net::openssl {

template <auto kFree>
struct Freer {
  void operator()(auto* object) const { kFree(object); }
};
template <typename T, auto kFree>
using Owned = std::unique_ptr<T, Freer<kFree>>;

using Certificate = Owned<X509, X509_free>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;

// At least one.
Result<std::vector<Certificate>> read_certificates(std::string_view pem);
Result<Key> read_key(std::string_view pem);
Result<> add_authorities(X509_STORE* store, std::string_view pem);
std::string to_pem(const X509* certificate);

// `what`, and OpenSSL's reason for the call that just failed.
tl::unexpected<Error> last_error(std::string_view what);

}  // namespace berth::net::openssl

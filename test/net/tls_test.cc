#include "net/tls.h"

#include <gmock/gmock.h>

#include "net/serving_certificate.h"
#include "test/support/support.h"
#include "test/support/temp_dir.h"

namespace berth::net {
namespace {

using test::must;

KeyPair self_signed(const char* name) {
  return must(make_certificate({.subject = {.common_name = name}}));
}

TEST(Tls, TranslatesCipherNames) {
  EXPECT_EQ(
      openssl_cipher_list(
          {.ciphers = {"TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", "TLS_AES_128_GCM_SHA256",
                       "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305", "TLS_RSA_WITH_3DES_EDE_CBC_SHA"}}),
      "ECDHE-RSA-AES128-GCM-SHA256:ECDHE-ECDSA-CHACHA20-POLY1305");
  EXPECT_FALSE(validate({.ciphers = {"ECDHE-RSA-AES128-GCM-SHA256"}}));
  EXPECT_FALSE(validate({.ciphers = {"TLS_RSA_WITH_NULL_SHA"}}));
  EXPECT_FALSE(validate({.min_version = "1.2"}));
  EXPECT_TRUE(TlsContext::for_server(self_signed("a"), {.ciphers = {"TLS_AES_128_GCM_SHA256"}}));
}

TEST(Tls, VerifiesClientCertificates) {
  const KeyPair authority = self_signed("authority");
  const Subject subject{.common_name = "carol", .organizations = {"a", "b"}};
  const KeyPair carol = must(make_certificate({.subject = subject, .issuer = &authority}));
  const KeyPair signed_by_leaf =
      must(make_certificate({.subject = {.common_name = "root"}, .issuer = &carol}));
  EXPECT_EQ(verify_client_certificate(carol.certificate, authority.certificate), subject);
  EXPECT_FALSE(verify_client_certificate(carol.certificate, self_signed("authority").certificate));
  EXPECT_FALSE(verify_client_certificate(signed_by_leaf.certificate + carol.certificate,
                                         authority.certificate));
  EXPECT_FALSE(verify_client_certificate("junk", authority.certificate));
}

TEST(ServingCertificate, FollowsTheMountedFilesAndKeepsTheLastGoodPair) {
  const test::TempDir folder;
  std::vector<bool> reloads;
  const auto serving = must(ServingCertificate::open(
      {.folder = folder.path(), .recheck = {}, .on_reload = [&](const Result<>& result) {
         reloads.push_back(result.has_value());
       }}));
  const KeyPair own = serving->key_pair();
  EXPECT_TRUE(check_certificates(own.certificate));

  const KeyPair first = self_signed("first");
  const KeyPair second = self_signed("second");
  folder.write("tls.crt", first.certificate);
  folder.write("tls.key", first.key);
  EXPECT_EQ(serving->key_pair(), first);
  folder.write("tls.crt", second.certificate);
  EXPECT_EQ(serving->key_pair(), first);
  EXPECT_EQ(serving->key_pair(), first);
  EXPECT_THAT(ServingCertificate::open({.folder = folder.path()}).error().message,
              ::testing::HasSubstr("tls.{crt,key}: the certificate cannot be used with this key"));
  folder.write("tls.key", second.key);
  EXPECT_EQ(serving->key_pair(), second);
  EXPECT_THAT(reloads, ::testing::ElementsAre(true, false, true));
}

}  // namespace
}  // namespace berth::net

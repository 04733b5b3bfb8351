#include "test/extender/rig.h"
#include "test/support/temp_dir.h"

namespace berth::test {
namespace {

std::string as_yaml_text(std::string_view text) {
  JsonBuilder out;
  out.value(text);
  return to_json(out.view());
}

class ExtenderTls : public ::testing::Test {
 protected:
  net::KeyPair issued(const std::string& host) const {
    return must(net::make_certificate({{host}, {host}, &authority_}));
  }
  std::string trusting() const { return "ca: " + as_yaml_text(authority_.certificate); }

  static std::vector<Object> hub(const FakeExtender& extender, std::string_view tls) {
    return {configuration(fmt::format("{{name: cost, address: '{}', filter: true, tls: {{{}}}}}",
                                      extender.address(), tls)),
            cluster("a"), placement("web")};
  }
  static bool is_reached(const FakeExtender& extender, std::string_view tls) {
    return !TestBed(hub(extender, tls)).clusters("web").empty();
  }

  const net::KeyPair authority_ = must(net::make_certificate({{"authority"}}));
};

TEST_F(ExtenderTls, VerifiesTheIssuer) {
  FakeExtender extender({}, {.identity = issued("127.0.0.1")});
  EXPECT_FALSE(is_reached(extender, ""));
  EXPECT_FALSE(is_reached(
      extender, "ca: " + as_yaml_text(must(net::make_certificate({{"another"}})).certificate)));
  EXPECT_THAT(extender.take_heard().filter, IsEmpty());
  EXPECT_TRUE(is_reached(extender, trusting()));
}

TEST_F(ExtenderTls, VerifiesTheName) {
  const FakeExtender extender({}, {.identity = issued("cost.example")});
  EXPECT_FALSE(is_reached(extender, trusting()));
  EXPECT_FALSE(is_reached(extender, trusting() + ", serverName: other.example"));
  EXPECT_TRUE(is_reached(extender, trusting() + ", serverName: cost.example"));
}

TEST_F(ExtenderTls, NeverFallsBackToPlainText) {
  EXPECT_FALSE(is_reached(FakeExtender(), trusting()));
}

TEST_F(ExtenderTls, PresentsAClientCertificateAndReadsARenewedOne) {
  const FakeExtender extender(
      {}, {.identity = issued("127.0.0.1"), .client_authorities = authority_.certificate});
  EXPECT_FALSE(is_reached(extender, trusting()));

  const TempDir folder;
  const auto install = [&](const net::KeyPair& pair) {
    folder.write("tls.crt", pair.certificate);
    folder.write("tls.key", pair.key);
  };
  TestBed bed(hub(extender, fmt::format("{0}, certFile: {1}/tls.crt, keyFile: {1}/tls.key",
                                        trusting(), folder.path().string())));
  EXPECT_THAT(bed.condition("web", "PlacementSatisfied").message,
              AllOf(HasSubstr("the client certificate is unreadable"), Not(HasSubstr("tls.crt"))));
  for (const net::KeyPair& useless :
       {net::KeyPair{"nonsense", "nonsense"}, must(net::make_certificate({{"stranger"}}))}) {
    install(useless);
    bed.advance(30s);
    EXPECT_THAT(bed.clusters("web"), IsEmpty());
  }
  install(issued("berth"));
  bed.advance(30s);
  EXPECT_THAT(bed.clusters("web"), ElementsAre("a"));
}

}  // namespace
}  // namespace berth::test

#include "kube/access.h"

#include "test/kube/live/live.h"

namespace berth::kube {
namespace {

class LiveAccess : public LiveTest {
 protected:
  void SetUp() override {
    LiveTest::SetUp();
    if (IsSkipped()) return;
    hub().grant("controller", R"(
- {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
- {apiGroups: [""], resources: [configmaps], verbs: [get]})");
  }

  Access::Options counted() {
    return {.observer = [this](Method, int, Duration) { journal_.add("review"); }};
  }

  static Proof bearer(std::string_view user) {
    return {.authorization = "Bearer " + hub().token(user)};
  }

  // The user's name, or the kind of error as a number.
  static std::string outcome(const Result<User>& user) {
    return user ? user->name : refusal(user.error().kind);
  }
  static std::string refusal(Error::Kind kind) {
    return fmt::format("error {}", static_cast<int>(kind));
  }
};

TEST_F(LiveAccess, Authenticates) {
  const net::Subject subject{.common_name = "carol", .organizations = {"ops"}};
  const std::string trusted =
      must(net::make_certificate({.subject = subject, .issuer = &hub().authority()})).certificate;
  const std::string forged = must(net::make_certificate({.subject = subject})).certificate;
  ASSERT_TRUE(wait_until([] {
    return hub()
        .admin()
        .call(
            {.path = object_path(kConfigMaps, "kube-system", "extension-apiserver-authentication")})
        .ok();
  }));
  const struct {
    const char* name;
    Proof proof;
    std::string want;
  } cases[] = {
      {"nothing", {}, "system:anonymous"},
      {"token", bearer("tenant"), "tenant"},
      {"bad token", bearer("stranger"), refusal(Error::Kind::kUnauthenticated)},
      {"certificate", {.certificates = trusted}, "carol"},
      {"forged certificate", {.certificates = forged}, refusal(Error::Kind::kUnauthenticated)},
      {"forged certificate, good token", {bearer("tenant").authorization, forged}, "tenant"},
  };
  Access access(hub().endpoint("controller"));
  for (const auto& row : cases)
    EXPECT_EQ(outcome(access.authenticate(row.proof)), row.want) << row.name;
  EXPECT_THAT(must(access.authenticate({.certificates = trusted})).groups,
              ElementsAre("ops", "system:authenticated"));
}

TEST_F(LiveAccess, AuthorizesByNamespaceAndRemembers) {
  hub().grant("tenant", "[{apiGroups: [''], resources: [configmaps], verbs: [get]}]", name_space_);
  Access access(hub().endpoint("controller"), counted());
  for (int round = 0; round < 2; ++round) {
    const User tenant = must(access.authenticate(bearer("tenant")));
    EXPECT_TRUE(access.authorize(
        tenant, {.verb = "get", .resource = "configmaps", .name_space = name_space_}));
    EXPECT_EQ(
        access.authorize(tenant, {.verb = "get", .resource = "configmaps", .name_space = "other"})
            .error(),
        (Error{Error::Kind::kForbidden,
               R"(the user "tenant" may not get configmaps in the namespace "other")"}));
    EXPECT_EQ(journal_.count("review"), 3);
  }
}

TEST_F(LiveAccess, ForgetsDenialsSoonerAndFirst) {
  Access::Options options = counted();
  options.denied_for = 0s;
  options.max_remembered = 2;
  Access access(hub().endpoint("controller"), options);
  for (const char* user : {"tenant", "x", "x", "y", "z", "tenant"})
    std::ignore = access.authenticate(bearer(user));
  EXPECT_EQ(journal_.count("review"), 5);
}

TEST_F(LiveAccess, RefusesWhenItCannotAsk) {
  Access access(hub().endpoint("nobody"));
  EXPECT_EQ(outcome(access.authenticate(bearer("admin"))), refusal(Error::Kind::kUnavailable));
  const Action metrics{.verb = "get", .path = "/metrics"};
  EXPECT_FALSE(access.authorize({.name = "tenant"}, metrics));

  const User prometheus{.name = "system:serviceaccount:openshift-monitoring:prometheus-k8s"};
  EXPECT_TRUE(access.authorize({.name = "root", .groups = {"system:masters"}}, metrics));
  EXPECT_TRUE(access.authorize(prometheus, metrics));
  EXPECT_FALSE(access.authorize(prometheus, {.verb = "get", .path = "/debug"}));
}

TEST_F(LiveAccess, AdmitsHttpRequests) {
  hub().grant("tenant", "[{nonResourceURLs: [/metrics], verbs: [get]}]");
  const struct {
    const char* user;
    const char* method;
    const char* target;
    std::string want;
  } cases[] = {
      {"stranger", "GET", "/healthz?verbose", "system:anonymous"},
      {"stranger", "GET", "/metrics", refusal(Error::Kind::kUnauthenticated)},
      {"nobody", "GET", "/metrics", refusal(Error::Kind::kForbidden)},
      {"nobody", "GET", "/healthz/../metrics", refusal(Error::Kind::kForbidden)},
      {"tenant", "GET", "/metrics", "tenant"},
      {"tenant", "POST", "/metrics", refusal(Error::Kind::kForbidden)},
      {"tenant", "GET", "/%zz", refusal(Error::Kind::kInvalid)},
  };
  Access access(hub().endpoint("controller"));
  for (const auto& row : cases) {
    Journal answers;
    access.admit({.method = row.method,
                  .target = row.target,
                  .headers = {{"authorization", bearer(row.user).authorization}}},
                 [&](const Result<User>& user) { answers.add(outcome(user)); });
    ASSERT_TRUE(answers.await(""));
    EXPECT_THAT(answers.entries(), ElementsAre(row.want)) << row.user << " " << row.target;
  }
}

}  // namespace
}  // namespace berth::kube

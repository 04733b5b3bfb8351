#include "kube/access.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <future>

#include "base/hash_map.h"
#include "base/text.h"

namespace berth::kube {
namespace {

constexpr Resource kTokenReviews{"authentication.k8s.io/v1", "tokenreviews"};
constexpr Resource kAccessReviews{"authorization.k8s.io/v1", "subjectaccessreviews"};
constexpr std::string_view kClientAuthoritiesPath =
    "/api/v1/namespaces/kube-system/configmaps/extension-apiserver-authentication";

using UserCallback = std::function<void(Result<User>)>;

bool is_in_group(const User& user, std::string_view group) {
  return std::ranges::find(user.groups, group) != user.groups.end();
}

User authenticated(User user) {
  if (!user.is_anonymous() && !is_in_group(user, "system:authenticated")) {
    user.groups.emplace_back("system:authenticated");
  }
  return user;
}

User anonymous_user() { return {.name = "system:anonymous", .groups = {"system:unauthenticated"}}; }

User reviewed_user(Json info) {
  User user{.name = info["username"].string(),
            .uid = info["uid"].string(),
            .extra = JsonDocument(info["extra"])};
  for (const Json group : info["groups"].items()) user.groups.push_back(group.string());
  return authenticated(std::move(user));
}

std::string_view bearer_token(std::string_view authorization) {
  constexpr std::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase(to_absl(authorization), to_absl(kScheme))) return {};
  return authorization.substr(kScheme.size());
}

bool needs_no_review(const User& user, const Action& action) {
  return is_in_group(user, "system:masters") ||
         (user.name == "system:serviceaccount:openshift-monitoring:prometheus-k8s" &&
          action.verb == "get" && action.path == "/metrics");
}

Request review(const Resource& resource, std::string_view kind, JsonBuilder& out,
               const std::function<void()>& write_spec) {
  out.object([&] {
    out.field("apiVersion", resource.api_version);
    out.field("kind", kind);
    out.key("spec").object(write_spec);
  });
  return {.method = Method::kPost, .path = collection_path(resource), .body = to_json(out.view())};
}

Request token_review(std::string_view token) {
  JsonBuilder out;
  return review(kTokenReviews, "TokenReview", out, [&] { out.field("token", token); });
}

Request access_review(const User& user, const Action& action) {
  JsonBuilder out;
  return review(kAccessReviews, "SubjectAccessReview", out, [&] {
    out.field("user", user.name);
    out.field("uid", user.uid);
    out.key("groups").list([&] {
      for (const std::string& group : user.groups) out.value(group);
    });
    out.field("extra", user.extra.root());
    out.key(action.path.empty() ? "resourceAttributes" : "nonResourceAttributes").object([&] {
      out.field("verb", action.verb);
      if (!action.path.empty()) return out.field("path", action.path);
      out.field("group", action.group);
      out.field("resource", action.resource);
      out.field("namespace", action.name_space);
      out.field("name", action.name);
    });
  });
}

tl::unexpected<Error> forbidden(const User& user, const Action& action) {
  std::string what = action.path.empty() ? action.resource : quote(action.path);
  if (!action.name.empty()) what += " " + quote(action.name);
  if (!action.name_space.empty()) what += " in the namespace " + quote(action.name_space);
  return failure(Error::Kind::kForbidden, "the user {} may not {} {}", quote(user.name),
                 printable(action.verb), what);
}

template <typename T>
Result<T> await_answer(const auto& ask) {
  const auto answer = std::make_shared<std::promise<Result<T>>>();
  ask([answer](Result<T> result) { answer->set_value(std::move(result)); });
  return answer->get_future().get();
}

}  // namespace

class Access::Core {
 public:
  Core(Endpoint::Shared endpoint, Options options)
      : options_(std::move(options)),
        client_(std::move(endpoint),
                {.thread_name = "access", .max_in_flight = 4, .observer = options_.observer}) {}

  ~Core() { client_.thread().join(); }

  net::EventLoop& loop() { return client_.thread().loop(); }

  void authenticate(const Proof& proof, const UserCallback& done) {
    const std::string token(bearer_token(proof.authorization));
    if (proof.certificates.empty()) {
      return token.empty() ? done(anonymous_user()) : check_token(token, done);
    }
    check_certificates(proof.certificates, [this, token, done](Result<User> user) {
      user || token.empty() ? done(std::move(user)) : check_token(token, done);
    });
  }

  void authorize(const User& user, const Action& action,
                 const std::function<void(Result<>)>& done) {
    if (needs_no_review(user, action)) return done({});
    ask(access_review(user, action), "status", [=](const Result<Json>& status) {
      if (!status) return done(error_of(status));
      done((*status)["allowed"].boolean() ? Result<>() : forbidden(user, action));
    });
  }

 private:
  using Answered = std::function<void(const Result<Json>&)>;

  struct Answer {
    JsonDocument content;
    bool is_denial;
    SteadyTime expires_at;
  };

  void check_token(std::string_view token, const UserCallback& done) {
    ask(token_review(token), "status", [done](const Result<Json>& status) {
      if (!status) return done(error_of(status));
      if ((*status)["authenticated"].boolean()) return done(reviewed_user((*status)["user"]));
      done(failure(Error::Kind::kUnauthenticated, "the token is not valid"));
    });
  }

  void check_certificates(const std::string& chain, const UserCallback& done) {
    ask({.path = std::string(kClientAuthoritiesPath)}, "data", [=](const Result<Json>& data) {
      if (!data) return done(error_of(data));
      const std::string_view authorities = (*data)["client-ca-file"].text();
      const auto subject = authorities.empty() ? invalid("the hub names no authority for clients")
                                               : net::verify_client_certificate(chain, authorities);
      if (!subject) {
        return done(failure(Error::Kind::kUnauthenticated,
                            "the client certificate is not valid: {}", subject.error().message));
      }
      done(authenticated({.name = subject->common_name, .groups = subject->organizations}));
    });
  }

  // Gives one field of the reply, from memory if it can. Only a digest of the question is kept.
  void ask(Request request, std::string_view field, Answered done) {
    std::string key = net::sha256(request.path + request.body);
    const Answer* known = find_value(answers_, key);
    if (known && net::steady_now() < known->expires_at) return done(known->content.root());
    if (pending_ >= options_.max_pending) return done(unavailable("too many callers await review"));
    ++pending_;
    request.harmless = true;
    request.timeout = std::chrono::seconds{10};
    request.max_retries = 1;
    const bool may_be_absent = request.method == Method::kGet;
    client_.send(std::move(request), loop(),
                 [this, field, may_be_absent, question = std::move(key),
                  answered = std::move(done)](const Reply& reply) {
                   --pending_;
                   const bool is_absent = may_be_absent && reply.status == 404;
                   if (!reply.ok() && !is_absent) {
                     // The caller is a stranger, who has no business with our troubles.
                     return answered(unavailable(
                         "the API server could not review the request ({})",
                         reply.status == 0 ? "no reply" : std::to_string(reply.status)));
                   }
                   remember(question, reply.body[field]);
                   answered(reply.body[field]);
                 });
  }

  void remember(const std::string& question, Json content) {
    const SteadyTime now = net::steady_now();
    if (answers_.size() >= options_.max_remembered) {
      // Denials go first, so that a flood of bad tokens cannot push out the good ones.
      absl::erase_if(answers_, [&](const auto& entry) {
        return entry.second.is_denial || entry.second.expires_at <= now;
      });
      if (answers_.size() >= options_.max_remembered) answers_.clear();
    }
    const bool is_denial = !content["allowed"].boolean() && !content["authenticated"].boolean() &&
                           !content["client-ca-file"];
    answers_[question] = {
        .content = JsonDocument(content),
        .is_denial = is_denial,
        .expires_at = now + (is_denial ? options_.denied_for : options_.allowed_for)};
  }

  Options options_;
  Client client_;
  StringMap<Answer> answers_;
  size_t pending_ = 0;
};

Access::Access(Endpoint::Shared endpoint) : Access(std::move(endpoint), Options()) {}

Access::Access(Endpoint::Shared endpoint, Options options)
    : core_(std::make_unique<Core>(std::move(endpoint), std::move(options))) {}

Access::~Access() = default;

void Access::authenticate(Proof proof, UserCallback done) {
  core_->loop().post(
      std::bind_front(&Core::authenticate, core_.get(), std::move(proof), std::move(done)));
}

Result<User> Access::authenticate(Proof proof) {
  return await_answer<User>(
      [&](UserCallback done) { authenticate(std::move(proof), std::move(done)); });
}

void Access::authorize(User user, Action action, std::function<void(Result<>)> done) {
  core_->loop().post(std::bind_front(&Core::authorize, core_.get(), std::move(user),
                                     std::move(action), std::move(done)));
}

Result<> Access::authorize(User user, Action action) {
  return await_answer<void>([&](std::function<void(Result<>)> done) {
    authorize(std::move(user), std::move(action), std::move(done));
  });
}

void Access::admit(const net::HttpRequest& request, UserCallback done) {
  const std::string_view path = request.path();
  // Not by way of our thread, which a slow exec plugin could hold up.
  if (path == "/healthz" || path == "/readyz" || path == "/livez") return done(anonymous_user());
  const Action action{.verb = absl::AsciiStrToLower(request.method),
                      .path = net::url_unescape(path).value_or("")};
  if (!action.path.starts_with('/')) return done(invalid("{} is not a path", quote(path)));
  authenticate({.authorization = std::string(net::find_header(request.headers, "Authorization")),
                .certificates = request.peer_certificates},
               [core = core_.get(), action, admitted = std::move(done)](const Result<User>& user) {
                 if (!user) return admitted(user);
                 core->authorize(*user, action, [user, admitted](const Result<>& allowed) {
                   admitted(allowed ? user : error_of(allowed));
                 });
               });
}

}  // namespace berth::kube

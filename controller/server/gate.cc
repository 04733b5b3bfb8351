#include "controller/server/gate.h"

#include "base/names.h"
#include "base/text.h"

namespace berth {
namespace {

kube::Action action_on(Kind kind, const std::string& verb, const Key& key) {
  return {.verb = verb,
          .group = std::string(kApiGroup),
          .resource = std::string(info(kind).plural),
          .name_space = key.ns,
          .name = key.name};
}

}  // namespace

Result<Caller> Gate::identify(kube::Proof proof) const {
  if (access_ == nullptr) return identify(kube::User());
  return access_->authenticate(std::move(proof)).and_then([&](kube::User user) {
    return identify(std::move(user));
  });
}

Result<Caller> Gate::identify(kube::User user) const {
  if (access_ == nullptr) return Caller{std::move(user), true};
  if (user.is_anonymous())
    return failure(Error::Kind::kUnauthenticated, "the request has no token or client certificate");
  for (const Kind kind : {Kind::kPlacement, Kind::kCluster}) {
    const Result<> allowed = access_->authorize(user, action_on(kind, "list", {}));
    if (allowed) continue;
    if (allowed.error().kind != Error::Kind::kForbidden) return error_of(allowed);
    return Caller{std::move(user), false};
  }
  return Caller{std::move(user), true};
}

Result<> Gate::allow(const Caller& caller, const std::string& verb, const Key& placement) const {
  if (!placement.ns.empty() && !is_dns_label(placement.ns))
    return invalid("the namespace {} must be {}", quote(placement.ns), kDnsLabelRule);
  if (!placement.name.empty() && !is_dns_subdomain(placement.name))
    return invalid("{} is not the name of a placement", quote(placement.name));
  if (verb == "get" && (placement.ns.empty() || placement.name.empty()))
    return invalid("the request must name a namespace and a placement");
  if (access_ == nullptr) return {};
  return access_->authorize(caller.user, action_on(Kind::kPlacement, verb, placement));
}

}  // namespace berth

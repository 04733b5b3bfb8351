#pragma once

#include <string>

#include "kube/access.h"
#include "model/kind.h"

namespace berth {

struct Caller {
  kube::User user;
  // It may list placements and clusters in all namespaces.
  bool fleet_wide = false;
};

// Applies the hub's RBAC on placements to the debug APIs. Its calls block.
class Gate {
 public:
  // Null lets everyone see all.
  explicit Gate(kube::Access* access) : access_(access) {}

  Result<Caller> identify(kube::Proof proof) const;
  Result<Caller> identify(kube::User user) const;

  // An empty namespace or name means all.
  Result<> allow(const Caller& caller, const std::string& verb, const Key& placement) const;

 private:
  kube::Access* access_;
};

}  // namespace berth

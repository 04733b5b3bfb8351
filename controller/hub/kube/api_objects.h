#pragma once

#include "controller/reconciler/protocol.h"
#include "kube/reflector.h"

// Between Berth's objects and writes, and the Kubernetes API.
namespace berth {

// All objects of the kind. For ConfigMaps, those of the controller's namespace.
kube::Query query_for(Kind kind, std::string_view hub_namespace);

// Nothing for a ConfigMap that is not Berth's.
Result<std::optional<Object>> object_from_api(Kind kind, Json item);

kube::Request request_for(const Write& write);
WriteResult result_of(const Write& write, const kube::Reply& reply);

}  // namespace berth

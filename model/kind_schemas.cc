#include "model/kind_schemas.h"

#include <vector>

#include "base/yaml.h"

namespace berth {
namespace {

constexpr std::string_view kCrds =
#include "crds.inc"
    ;

constexpr std::string_view kCommonSchema = R"(
type: object
properties:
  apiVersion: {type: string}
  kind: {type: string}
  metadata:
    type: object
    default: {}
    required: [name]
    properties:
      annotations: {type: object, keyFormat: qualified-name, additionalProperties: {type: string}}
      creationTimestamp: {type: string, format: date-time}
      deletionGracePeriodSeconds: {type: integer}
      deletionTimestamp: {type: string, format: date-time}
      finalizers: {type: array, items: {type: string}}
      generateName: {type: string}
      generation: {type: integer}
      labels:
        type: object
        keyFormat: qualified-name
        additionalProperties: {type: string, format: label-value}
      managedFields: {dropped: true}
      name: {type: string, format: dns-subdomain}
      namespace: {type: string, pattern: '^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)?$'}
      ownerReferences:
        type: array
        items:
          type: object
          required: [apiVersion, kind, name]
          properties:
            apiVersion: {type: string}
            blockOwnerDeletion: {type: boolean}
            controller: {type: boolean}
            kind: {type: string}
            name: {type: string}
            uid: {type: string}
      resourceVersion: {type: string}
      selfLink: {type: string}
      uid: {type: string}
)";

// Makes a cluster's normal form what OCM hands to CEL: its Go struct, turned back into JSON.
constexpr std::string_view kClusterAsOcmSeesIt = R"(
properties:
  spec:
    default: {}
    properties:
      hubAcceptsClient: {default: false}
      taints: {items: {properties: {timeAdded: {nullIfAbsent: true}}}}
  status:
    default: {}
    properties:
      allocatable: &quantities {additionalProperties: {format: quantity}}
      capacity: *quantities
      conditions: {nullIfAbsent: true}
      version: {default: {}}
)";

constexpr std::string_view kConfigMapSchema = R"(
properties:
  binaryData: {dropped: true}
  data: {type: object, additionalProperties: {type: string}}
  immutable: {type: boolean}
)";

std::vector<Schema> build_schemas() {
  const JsonDocument crds = constant_yaml(kCrds);
  const JsonDocument common = constant_yaml(kCommonSchema);
  std::vector<Schema> schemas;
  for (const KindInfo& kind : kKinds) {
    JsonDocument openapi = common;
    const auto add = [&](Json part) { openapi = merge_patch(openapi.root(), part); };
    for (const Json crd : crds["items"].items()) {
      if (crd["spec"]["names"]["kind"].text() == kind.name) {
        add(crd["spec"]["versions"].item(0)["schema"]["openAPIV3Schema"]);
      }
    }
    if (kind.kind == Kind::kCluster) add(constant_yaml(kClusterAsOcmSeesIt).root());
    if (kind.kind == Kind::kConfigMap) add(constant_yaml(kConfigMapSchema).root());
    schemas.emplace_back(openapi.root());
  }
  return schemas;
}

}  // namespace

const Schema& schema_of(Kind kind) {
  static const std::vector<Schema> schemas = build_schemas();
  return schemas[static_cast<size_t>(kind)];
}

}  // namespace berth

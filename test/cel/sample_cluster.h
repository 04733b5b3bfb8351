#pragma once

#include "plugins/cel/program.h"

namespace berth::cel {

// The input of the tests, the fuzzer and the benchmark.
class SampleCluster final : public Input {
 public:
  Json cluster() const override { return cluster_.root(); }
  Json scores(std::string_view name) const override { return scores_[name]; }

 private:
  JsonDocument cluster_ = *parse_json(R"({
    "metadata": {
      "name": "edge-1",
      "uid": "0b5c7f0e-6a55-4c5e-9d0b-3f1f6c2a7e11",
      "labels": {
        "cloud": "aws",
        "cluster.open-cluster-management.io/clusterset": "edge",
        "env": "prod",
        "feature.open-cluster-management.io/addon-work-manager": "available",
        "region": "eu-west-1",
        "version": "1.31.4"
      }
    },
    "spec": {"hubAcceptsClient": true, "leaseDurationSeconds": 60},
    "status": {
      "allocatable": {"cpu": "7500m", "memory": "32Gi"},
      "clusterClaims": [
        {"name": "id.k8s.io", "value": "edge-1"},
        {"name": "gpus", "value": "{\"H100\":[{\"count\":2}]}"},
        {"name": "skus", "value": "m5.large,g6.xlarge"},
        {"name": "network", "value": "10.42.0.0/16"},
        {"name": "platform", "value": "AWS"}
      ],
      "version": {"kubernetes": "v1.31.4"}
    }
  })");
  JsonDocument scores_ =
      *parse_json(R"({"usage": [{"name": "cpu", "value": 70}, {"name": "memory", "value": -20}]})");
};

}  // namespace berth::cel

# The two production clusters with the most headroom. madrid has the most, but it is tainted.
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata: {name: web, namespace: app}
spec:
  numberOfClusters: 2
  predicates:
    - requiredClusterSelector:
        labelSelector:
          matchLabels: {env: prod}
  prioritizerPolicy:
    configurations:
      - scoreCoordinate:
          type: AddOn
          addOn: {resourceName: usage, scoreName: headroom}
        weight: 2
---
# Every cluster, even during maintenance, in groups for a staged rollout: the canary ring first,
# then three at a time.
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata: {name: monitoring, namespace: app}
spec:
  tolerations:
    - {key: example.com/maintenance, operator: Exists}
  decisionStrategy:
    groupStrategy:
      clustersPerDecisionGroup: 3
      decisionGroups:
        - groupName: canary
          groupClusterSelector:
            labelSelector:
              matchLabels: {ring: canary}

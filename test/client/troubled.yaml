# With the example fleet, the hub that docs/troubleshooting.md shows.
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata: {name: batch, namespace: app}
spec:
  numberOfClusters: 3
  predicates:
    - requiredClusterSelector:
        labelSelector:
          matchLabels: {env: prod, region: eu}
  prioritizerPolicy:
    configurations:
      - scoreCoordinate:
          type: AddOn
          addOn: {resourceName: usage, scoreName: headrom}
  tolerations:
    - {key: cluster.open-cluster-management.io/unreachable, operator: Exists, tolerationSeconds: 300}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata: {name: edge, namespace: app}
spec:
  predicates:
    - requiredClusterSelector:
        celSelector:
          celExpressions: ['managedCluster.metadata.name.startswith("o")']
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata: {name: shop, namespace: retail}
spec: {}

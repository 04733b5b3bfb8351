# The hub that "Profiles" in docs/troubleshooting.md shows.
apiVersion: v1
kind: ConfigMap
metadata: {name: berth-config, namespace: open-cluster-management-hub}
data:
  config.yaml: |
    namespaces:
      - {match: app, profiles: [managed], priorityClasses: [critical]}
    priorityClasses:
      critical: {value: 1000, preempts: true}
    moves: {interval: 1s, minAge: 0s}
    profiles:
      managed:
        selection: Sticky
        plugins:
          ResourceFit: {}
          Preemption: {}
          IdRange: {}
          Gang: {}
          PrioritySort: {}
          DrainTainted: {}
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSet
metadata: {name: global}
spec:
  clusterSelector: {selectorType: LabelSelector, labelSelector: {}}
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSetBinding
metadata: {name: global, namespace: app}
spec: {clusterSet: global}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: berlin}
spec: {hubAcceptsClient: true}
status: {allocatable: {cpu: "9"}}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: dublin}
spec: {hubAcceptsClient: true}
status: {allocatable: {cpu: "9"}}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: oslo}
spec: {hubAcceptsClient: true}
status: {allocatable: {cpu: "6"}}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: db
  namespace: app
  annotations:
    placement.berth/requests: "{cpu: 6}"
    placement.berth/ids: "{range: 0-1}"
    placement.berth/priority-class: critical
spec: {numberOfClusters: 2}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: report
  namespace: app
  annotations:
    placement.berth/requests: "{cpu: 8}"
spec: {numberOfClusters: 1}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: cart
  namespace: app
  annotations:
    placement.berth/gang: "{name: shop, size: 3}"
spec: {numberOfClusters: 1}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: checkout
  namespace: app
  annotations:
    placement.berth/gang: "{name: shop, size: 3}"
spec: {numberOfClusters: 1}

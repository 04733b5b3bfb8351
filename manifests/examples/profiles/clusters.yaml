apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSet
metadata: {name: global}
spec:
  clusterSelector: {selectorType: LabelSelector, labelSelector: {}}
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSetBinding
metadata: {name: global, namespace: prod-shop}
spec: {clusterSet: global}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: lisbon}
spec: {hubAcceptsClient: true}
status:
  allocatable: {cpu: "16"}
  capacity: {cpu: "16"}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: oslo}
spec: {hubAcceptsClient: true}
status:
  allocatable: {cpu: "16"}
  capacity: {cpu: "16"}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: vienna}
spec: {hubAcceptsClient: true}
status:
  allocatable: {cpu: "12"}
  capacity: {cpu: "12"}

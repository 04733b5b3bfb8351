# Three clusters of one size. oslo is not open yet.
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: berlin
spec:
  hubAcceptsClient: true
status:
  allocatable: {cpu: "32", memory: 128Gi}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: dublin
spec:
  hubAcceptsClient: true
status:
  allocatable: {cpu: "32", memory: 128Gi}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: oslo
spec:
  hubAcceptsClient: true
  taints:
    - {key: commissioning, effect: NoSelect, timeAdded: "2027-01-01T08:00:00Z"}
status:
  allocatable: {cpu: "32", memory: 128Gi}

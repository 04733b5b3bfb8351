# berlin is the largest, so all three services start there. It is the one to drain.
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: berlin
spec:
  hubAcceptsClient: true
status:
  capacity: {cpu: "64"}
  allocatable: {cpu: "64"}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: dublin
spec:
  hubAcceptsClient: true
status:
  capacity: {cpu: "32"}
  allocatable: {cpu: "32"}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: oslo
spec:
  hubAcceptsClient: true
status:
  capacity: {cpu: "32"}
  allocatable: {cpu: "32"}

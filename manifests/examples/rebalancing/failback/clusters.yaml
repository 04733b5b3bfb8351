# A primary and its standby.
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: berlin
  labels: {site: primary}
spec:
  hubAcceptsClient: true
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: dublin
  labels: {site: standby}
spec:
  hubAcceptsClient: true

apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: a, deletionTimestamp: "2027-01-01T00:00:00Z"}
spec: {hubAcceptsClient: yes, leaseDurationSeconds: 0x3c}
status:
  allocatable: {cpu: 1.5, memory: 1e3}
  clusterClaims: [{name: c, value: 'it''s'}]
  version: {kubernetes: v1.30.0}

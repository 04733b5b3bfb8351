# Six clusters in two regions. madrid is closed for maintenance.
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: berlin
  labels: {region: eu, env: prod, ring: canary}
spec:
  hubAcceptsClient: true
status:
  capacity: {cpu: "32", memory: 128Gi}
  allocatable: {cpu: "32", memory: 128Gi}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: dublin
  labels: {region: eu, env: prod, ring: main}
spec:
  hubAcceptsClient: true
status:
  capacity: {cpu: "64", memory: 256Gi}
  allocatable: {cpu: "64", memory: 256Gi}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: madrid
  labels: {region: eu, env: prod, ring: main}
spec:
  hubAcceptsClient: true
  taints:
    - {key: example.com/maintenance, effect: NoSelect, timeAdded: "2027-01-01T08:00:00Z"}
status:
  capacity: {cpu: "16", memory: 64Gi}
  allocatable: {cpu: "16", memory: 64Gi}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: oslo
  labels: {region: eu, env: dev, ring: main}
spec:
  hubAcceptsClient: true
status:
  capacity: {cpu: "8", memory: 32Gi}
  allocatable: {cpu: "8", memory: 32Gi}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: ohio
  labels: {region: us, env: prod, ring: main}
spec:
  hubAcceptsClient: true
status:
  capacity: {cpu: "96", memory: 384Gi}
  allocatable: {cpu: "96", memory: 384Gi}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: oregon
  labels: {region: us, env: prod, ring: main}
spec:
  hubAcceptsClient: true
status:
  capacity: {cpu: "64", memory: 256Gi}
  allocatable: {cpu: "64", memory: 256Gi}

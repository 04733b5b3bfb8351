# Three services on two clusters each, and an agent on every cluster, which a drain leaves alone.
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: api
  namespace: app
spec:
  numberOfClusters: 2
  prioritizerPolicy:
    configurations:
      - {scoreCoordinate: {builtIn: ResourceAllocatableCPU}, weight: 2}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: search
  namespace: app
spec:
  numberOfClusters: 2
  prioritizerPolicy:
    configurations:
      - {scoreCoordinate: {builtIn: ResourceAllocatableCPU}, weight: 2}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: web
  namespace: app
spec:
  numberOfClusters: 2
  prioritizerPolicy:
    configurations:
      - {scoreCoordinate: {builtIn: ResourceAllocatableCPU}, weight: 2}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: monitoring
  namespace: app
spec: {}

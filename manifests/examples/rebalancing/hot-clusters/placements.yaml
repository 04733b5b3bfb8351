# Together they book 87.5% of the CPUs of berlin and of dublin.
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: api
  namespace: app
  annotations:
    placement.berth/requests: "{cpu: 7, memory: 16Gi}"
spec:
  numberOfClusters: 2
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: mail
  namespace: app
  annotations:
    placement.berth/requests: "{cpu: 7, memory: 16Gi}"
spec:
  numberOfClusters: 2
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: search
  namespace: app
  annotations:
    placement.berth/requests: "{cpu: 7, memory: 16Gi}"
spec:
  numberOfClusters: 2
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: web
  namespace: app
  annotations:
    placement.berth/requests: "{cpu: 7, memory: 16Gi}"
spec:
  numberOfClusters: 2

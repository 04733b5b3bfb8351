# One cluster at a time: the primary if it can be had.
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: orders
  namespace: app
  annotations:
    placement.berth/affinity: |
      preferred:
        - labelSelector: {matchLabels: {site: primary}}
        - labelSelector: {matchLabels: {site: standby}}
spec:
  numberOfClusters: 1

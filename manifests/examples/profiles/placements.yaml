# Two shards, numbered 0 and 1. They are placed first, and may preempt.
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: db
  namespace: prod-shop
  labels: {app: db}
  annotations:
    placement.berth/requests: "{cpu: 10}"
    placement.berth/priority-class: critical
    placement.berth/ids: "{range: 0-15}"
spec: {numberOfClusters: 2}
---
# A gang of two: a router with a fleet-unique number, and a backup away from the database.
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: router
  namespace: prod-shop
  annotations:
    placement.berth/requests: "{cpu: 2}"
    placement.berth/gang: "{name: edge, size: 2}"
    placement.berth/ids: "{pool: asn}"
spec: {numberOfClusters: 1}
---
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: backup
  namespace: prod-shop
  annotations:
    placement.berth/requests: "{cpu: 9}"
    placement.berth/gang: "{name: edge, size: 2}"
    placement.berth/affinity: "{apartFrom: {placementSelector: {matchLabels: {app: db}}}}"
spec: {numberOfClusters: 1}
---
# No cluster has room for this one. `berthctl explain` says how much each lacks.
apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: search
  namespace: prod-shop
  annotations:
    placement.berth/requests: "{cpu: 8}"
spec: {numberOfClusters: 1}

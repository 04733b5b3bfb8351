# What an add-on on each cluster reports: how much room it has, from -100 to 100. A score lives in
# the namespace that has its cluster's name.
---
apiVersion: cluster.open-cluster-management.io/v1alpha1
kind: AddOnPlacementScore
metadata: {name: usage, namespace: berlin}
status:
  scores: [{name: headroom, value: 40}]
---
apiVersion: cluster.open-cluster-management.io/v1alpha1
kind: AddOnPlacementScore
metadata: {name: usage, namespace: dublin}
status:
  scores: [{name: headroom, value: 85}]
---
apiVersion: cluster.open-cluster-management.io/v1alpha1
kind: AddOnPlacementScore
metadata: {name: usage, namespace: madrid}
status:
  scores: [{name: headroom, value: 95}]
---
apiVersion: cluster.open-cluster-management.io/v1alpha1
kind: AddOnPlacementScore
metadata: {name: usage, namespace: oslo}
status:
  scores: [{name: headroom, value: 70}]
---
apiVersion: cluster.open-cluster-management.io/v1alpha1
kind: AddOnPlacementScore
metadata: {name: usage, namespace: ohio}
status:
  scores: [{name: headroom, value: -20}]
---
apiVersion: cluster.open-cluster-management.io/v1alpha1
kind: AddOnPlacementScore
metadata: {name: usage, namespace: oregon}
status:
  scores: [{name: headroom, value: 60}]

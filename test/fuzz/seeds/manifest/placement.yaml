apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: web
  generation: 2
  labels: &labels {a: b}
  annotations:
    <<: *labels
    note: |
      two "lines"
      of text
spec:
  tolerations: [{key: k, operator: Exists, tolerationSeconds: 30}]
  prioritizerPolicy: {mode: Exact, scoreRateLimit: 1m}
status:
  numberOfSelectedClusters: 1
  decisionGroups: [{decisionGroupIndex: 0, decisionGroupName: "", decisions: [d], clusterCount: 1}]
  conditions:
    - {type: A, status: "True", reason: R, message: m, lastTransitionTime: 2027-01-01T09:00:00+01:00}

apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: berth, namespace: open-cluster-management-hub}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: berth}

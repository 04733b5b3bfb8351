# Bind this to Prometheus's service account, unless it may read /metrics already.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-metrics-reader}
rules:
  - {nonResourceURLs: [/metrics], verbs: [get]}
---
# Verifies the pods by the Secret that the standalone Deployment mounts.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: berth, namespace: open-cluster-management-hub}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: berth}
  endpoints:
    - port: https
      scheme: https
      bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
      tlsConfig:
        serverName: berth.open-cluster-management-hub.svc
        ca:
          secret: {name: berth-serving-cert, key: ca.crt}

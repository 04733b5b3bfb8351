# Goes in the controller's namespace.
apiVersion: v1
kind: ConfigMap
metadata: {name: berth-config}
data:
  config.yaml: |
    namespaces:
      - {match: app, profiles: [managed]}
    moves:
      minClusters: 1  # The default of 2 protects a placement that has only one cluster.
    profiles:
      managed:
        selection: Sticky
        plugins:
          ClusterAffinity: {}
          FailBack: {config: {stableFor: 15m}}

# Goes in the controller's namespace.
apiVersion: v1
kind: ConfigMap
metadata: {name: berth-config}
data:
  config.yaml: |
    namespaces:
      - {match: app, profiles: [managed]}
    moves:
      window: 10m
      limits: {perCluster: 2}
    profiles:
      managed:
        selection: Sticky
        plugins:
          DrainTainted: {config: {includedTaints: [maintenance]}}

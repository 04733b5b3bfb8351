# Goes in the controller's namespace.
apiVersion: v1
kind: ConfigMap
metadata: {name: berth-config}
data:
  config.yaml: |
    namespaces:
      - {match: app, profiles: [managed]}
    profiles:
      managed:
        selection: Sticky
        plugins:
          ResourceFit: {}
          LeastAllocated: {}
          RelieveOverloaded:
            config:
              thresholds: {cpu: 40, memory: 40}
              targetThresholds: {cpu: 75, memory: 75}

apiVersion: v1
kind: ConfigMap
metadata:
  name: berth-config
  namespace: open-cluster-management-hub
data:
  config.yaml: |
    namespaces:
      - match: "prod-*"
        profiles: [managed]
        priorityClasses: [critical]
        idPools: [asn]
        quota: {cpu: 100}
    priorityClasses:
      critical: {value: 1000, preempts: true}
    idPools:
      asn: {range: 64512-65534}
    profiles:
      managed:
        selection: Sticky
        plugins:
          PrioritySort: {}
          ResourceFit: {}
          LeastAllocated: {weight: 2}
          Preemption: {}
          PlacementAffinity: {}
          Gang: {}
          IdRange: {}

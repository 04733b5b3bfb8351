# Berth on a hub where OCM's operator does not run it. The namespace is OCM's, so that the two
# controllers share one Lease and never write at once. It must exist already: were it listed here,
# `kubectl delete -k` would take the rest of OCM with it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rbac.yaml
  - deployment.yaml
  - disruption-budget.yaml
  - service.yaml

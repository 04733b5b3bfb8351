# Add this to the `components` of the kustomization that holds your ClusterManager.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: placement-image.yaml
    target: {group: operator.open-cluster-management.io, kind: ClusterManager}

apiVersion: v1
kind: ServiceAccount
metadata: {name: berth, namespace: open-cluster-management-hub}
---
# The rights that OCM's operator grants its placement controller, and no others. The end-to-end
# tests run under this role, which is what shows that Berth can take that controller's place.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth}
rules:
  - apiGroups: [cluster.open-cluster-management.io]
    resources:
      - managedclusters
      - managedclustersets
      - managedclustersetbindings
      - addonplacementscores
      - placements
    verbs: [get, list, watch]
  - apiGroups: [cluster.open-cluster-management.io]
    resources: [placementdecisions]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [cluster.open-cluster-management.io]
    resources: [placements/status, placementdecisions/status]
    verbs: [update, patch]
  - apiGroups: [cluster.open-cluster-management.io]
    resources: [placements/finalizers]
    verbs: [update]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, watch, create, update, patch]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [create, update, patch]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  # Berth uses none of the last three.
  - {apiGroups: [""], resources: [pods], verbs: [get]}
  - {apiGroups: [apps], resources: [replicasets], verbs: [get]}
  - {apiGroups: [config.openshift.io], resources: [infrastructures], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: berth}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: berth}
subjects:
  - {kind: ServiceAccount, name: berth, namespace: open-cluster-management-hub}

apiVersion: cluster.open-cluster-management.io/v1beta1
kind: Placement
metadata:
  name: batch
  namespace: app
  labels: {max-price: "0.05"}
spec: {numberOfClusters: 2}
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSet
metadata: {name: global}
spec:
  clusterSelector: {selectorType: LabelSelector, labelSelector: {}}
---
apiVersion: cluster.open-cluster-management.io/v1beta2
kind: ManagedClusterSetBinding
metadata: {name: global, namespace: app}
spec: {clusterSet: global}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: dublin, labels: {region: eu-west}}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: mumbai, labels: {region: ap-south}}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: oslo, labels: {region: eu-north}}
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: virginia, labels: {region: us-east}}

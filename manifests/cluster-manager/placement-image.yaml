# Makes OCM's operator run Berth as its placement controller. Name the image that you pushed.
apiVersion: operator.open-cluster-management.io/v1
kind: ClusterManager
metadata: {name: cluster-manager}
spec:
  placementImagePullSpec: berth:0.1.0

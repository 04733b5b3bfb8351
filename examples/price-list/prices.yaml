# What one cpu costs for an hour, by the label `region` of the cluster.
eu-north: 0.031
eu-west: 0.042
us-east: 0.036
ap-south: 0.055

berth_library(berth_kube PUBLIC berth_net)

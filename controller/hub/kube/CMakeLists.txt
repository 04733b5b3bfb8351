berth_library(berth_kube_hub PUBLIC berth_hub berth_kube)

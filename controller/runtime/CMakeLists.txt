berth_library(berth_runtime PUBLIC berth_hub berth_kube berth_log PRIVATE prometheus-cpp::core)

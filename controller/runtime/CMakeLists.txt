berth_library(berth_runtime PUBLIC berth_hub berth_kube PRIVATE spdlog::spdlog prometheus-cpp::core)

berth_library(berth_app PUBLIC berth_framework
  PRIVATE berth_runtime berth_kube_hub berth_folder_hub berth_server CLI11::CLI11)
berth_program(berth SOURCES main.cc LIBRARIES berth_app berth_plugins)

berth_library(berth_log PRIVATE berth_base spdlog::spdlog)

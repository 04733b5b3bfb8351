berth_library(berth_plugins FOLDERS affinity capacity extender predicate spread strategies
  PUBLIC berth_framework PRIVATE berth_cel berth_extender_proto berth_log berth_net PkgConfig::re2)

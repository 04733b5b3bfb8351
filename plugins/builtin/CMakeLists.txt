berth_library(berth_plugins FOLDERS affinity capacity predicate spread strategies
  PUBLIC berth_framework PRIVATE berth_cel PkgConfig::re2)

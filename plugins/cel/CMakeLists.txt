berth_library(berth_cel FOLDERS functions
  PUBLIC berth_base
  PRIVATE absl::time Boost::url PkgConfig::re2)

berth_library(berth_inspect PUBLIC berth_hub berth_debug_proto PRIVATE PkgConfig::re2)

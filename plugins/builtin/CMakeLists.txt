berth_library(berth_plugins FOLDERS predicate spread PUBLIC berth_framework PRIVATE berth_cel)

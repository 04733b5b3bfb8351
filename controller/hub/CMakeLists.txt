berth_library(berth_hub PUBLIC berth_reconciler)
berth_add_subfolders()

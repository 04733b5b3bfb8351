berth_add_subfolders()

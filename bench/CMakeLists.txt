find_package(benchmark REQUIRED)

berth_add_subfolders()

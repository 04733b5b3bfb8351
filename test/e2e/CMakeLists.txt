add_subdirectory(support)
berth_suite(e2e_test berth_e2e_support berth_folder_hub SHARDS 3)
add_dependencies(e2e_test berth)

berth_test(kube_test berth_test_support)
add_subdirectory(live)

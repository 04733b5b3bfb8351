berth_test(base_test berth_base)

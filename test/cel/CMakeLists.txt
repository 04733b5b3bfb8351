berth_test(cel_test berth_cel)

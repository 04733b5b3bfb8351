berth_suite(kube_live_test)

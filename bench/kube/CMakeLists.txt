berth_program(watch_bench SOURCES watch_bench.cc LIBRARIES berth_kube benchmark::benchmark_main)

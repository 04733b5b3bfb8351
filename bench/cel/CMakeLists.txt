berth_program(cel_bench SOURCES cel_bench.cc LIBRARIES berth_cel benchmark::benchmark_main)

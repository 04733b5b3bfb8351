berth_program(rebalancing_bench SOURCES rebalancing_bench.cc
  LIBRARIES berth_mover berth_plugins berth_plugin_testing benchmark::benchmark_main)

berth_program(engine_bench SOURCES engine_bench.cc profiles_bench.cc
  LIBRARIES berth_bench_support berth_fake_extender berth_hub berth_plugins benchmark::benchmark_main)

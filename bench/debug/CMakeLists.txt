berth_program(debug_bench SOURCES debug_bench.cc
  LIBRARIES berth_bench_support berth_server berth_inspect berth_plugins benchmark::benchmark_main)
target_compile_definitions(debug_bench PRIVATE BERTHCTL="$<TARGET_FILE:berthctl>")
add_dependencies(debug_bench berthctl)

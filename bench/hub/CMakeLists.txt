if(BERTH_TESTS)
  berth_program(hub_bench SOURCES hub_bench.cc LIBRARIES berth_bench_support berth_e2e_support)
endif()

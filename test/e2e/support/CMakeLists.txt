berth_library(berth_e2e_support PUBLIC berth_test_support berth_plugin_testing)
target_compile_options(berth_e2e_support PRIVATE -O0)
target_compile_definitions(berth_e2e_support PRIVATE
  BERTH_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BERTH_BIN_DIR="${PROJECT_BINARY_DIR}/bin")

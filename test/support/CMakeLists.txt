berth_library(berth_test_support PUBLIC berth_kube)
target_compile_options(berth_test_support PRIVATE -O0)
target_compile_definitions(berth_test_support PRIVATE
  BERTH_TOOLS_DIR="${PROJECT_SOURCE_DIR}/.tools/bin")

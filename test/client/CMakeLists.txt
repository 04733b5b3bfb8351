berth_suite(client_test berth_e2e_support)
target_compile_definitions(client_test PRIVATE BERTH_TOOLS_DIR="${PROJECT_SOURCE_DIR}/.tools/bin")
add_dependencies(client_test berth berthctl)

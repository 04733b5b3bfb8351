# A program that links the sanitized libraries needs the same runtime.
if(BERTH_SANITIZE)
  set(sanitizer_flag "-fsanitize=${BERTH_SANITIZE}")
endif()
berth_suite(custom_plugin_test berth_testing berth_e2e_support)
target_compile_definitions(custom_plugin_test PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}"
  BERTH_BUILD_DIR="${PROJECT_BINARY_DIR}" COMPILER="${CMAKE_CXX_COMPILER}"
  COMPILER_FLAGS="${sanitizer_flag}")
# All that is installed.
add_dependencies(custom_plugin_test berth berthctl berth_testing berth_fake_extender)

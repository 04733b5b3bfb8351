berth_library(berth_simulation PUBLIC berth_testing)
berth_program(berth-simulate SOURCES main.cc LIBRARIES berth_simulation)
set_target_properties(berth-simulate PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/bin")

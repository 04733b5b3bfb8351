berth_library(berth_client FOLDERS commands output sources
  PUBLIC berth_inspect
  PRIVATE berth_importers berth_kube_hub CLI11::CLI11 PkgConfig::re2)

berth_program(berthctl SOURCES main.cc LIBRARIES berth_client berth_plugins)
# kubectl runs any program of such a name on PATH as `kubectl berth`.
add_custom_command(TARGET berthctl POST_BUILD VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E create_symlink berthctl "$<TARGET_FILE_DIR:berthctl>/kubectl-berth")
install(TARGETS berthctl)
install(FILES "$<TARGET_FILE_DIR:berthctl>/kubectl-berth" TYPE BIN)

berth_library(berth_model FOLDERS fleet manifest PUBLIC berth_base PRIVATE PkgConfig::re2)

set(crds_file "${PROJECT_SOURCE_DIR}/manifests/crds/crds.yaml")
file(READ "${crds_file}" crds)
file(CONFIGURE OUTPUT generated/crds.inc CONTENT "R\"yaml(@crds@)yaml\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${crds_file}")
target_include_directories(berth_model PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

# Installs what has been defined so far, in three components:
#   programs      berth, berthctl and the manifests
#   development   every library and header, and the CMake package Berth
#   image         /placement, which OCM's operator runs; only when asked for by name
include(CMakePackageConfigHelpers)

set(docs "${CMAKE_INSTALL_DATADIR}/doc/berth")
install(TARGETS berth)
install(DIRECTORY manifests DESTINATION "${CMAKE_INSTALL_DATADIR}/berth")
install(DIRECTORY proto DESTINATION "${CMAKE_INSTALL_DATADIR}/berth" FILES_MATCHING PATTERN *.proto)
install(DIRECTORY docs/ DESTINATION "${docs}/docs")
install(FILES README.md CHANGELOG.md LICENSE DESTINATION "${docs}" OPTIONAL)

install(CODE [[
  file(MAKE_DIRECTORY "$ENV{DESTDIR}/")
  file(CREATE_LINK "${CMAKE_INSTALL_PREFIX}/bin/berth" "$ENV{DESTDIR}/placement" SYMBOLIC)
]] COMPONENT image EXCLUDE_FROM_ALL)

set(headers "${CMAKE_INSTALL_INCLUDEDIR}/berth")
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/Berth")

function(berth_install_libraries folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
      install(TARGETS ${target} EXPORT BerthTargets
        ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}/berth" COMPONENT development
        INCLUDES DESTINATION "${headers}")
    endif()
  endforeach()
  get_directory_property(subfolders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    berth_install_libraries("${subfolder}")
  endforeach()
endfunction()
berth_install_libraries("${PROJECT_SOURCE_DIR}")

get_directory_property(layers SUBDIRECTORIES)
list(REMOVE_ITEM layers "${PROJECT_SOURCE_DIR}/proto")
install(DIRECTORY ${layers} "${PROJECT_BINARY_DIR}/proto/berth" DESTINATION "${headers}"
  COMPONENT development FILES_MATCHING PATTERN *.h)

write_basic_package_version_file(BerthConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT BerthTargets DESTINATION "${package}" COMPONENT development)
install(FILES cmake/BerthConfig.cmake cmake/Dependencies.cmake
  "${PROJECT_BINARY_DIR}/BerthConfigVersion.cmake" DESTINATION "${package}" COMPONENT development)

cmake_minimum_required(VERSION 3.25)
project(Berth VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "A multi-cluster placement controller for Open Cluster Management")

option(BERTH_TESTS "Build the tests" ON)
option(BERTH_BENCHMARKS "Build the benchmarks" ON)
option(BERTH_WERROR "Treat compiler warnings as errors" OFF)
set(BERTH_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

# Each layer links only those before it.
add_subdirectory(proto)
add_subdirectory(base)
add_subdirectory(net)
add_subdirectory(kube)
add_subdirectory(model)
add_subdirectory(plugins)
add_subdirectory(controller)
add_subdirectory(client)

include(cmake/Install.cmake)
include(cmake/Package.cmake)

# After the installation rules, which take all that is defined before them.
add_subdirectory(examples)

if(BERTH_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
if(BERTH_BENCHMARKS)
  add_subdirectory(bench)
endif()

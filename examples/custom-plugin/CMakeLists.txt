cmake_minimum_required(VERSION 3.25)
project(GreenBerth LANGUAGES C CXX)
find_package(Berth 0.1 REQUIRED)

add_library(low_carbon low_carbon.cc)
target_link_libraries(low_carbon PUBLIC berth_plugins)

add_executable(berth berth.cc)
target_link_libraries(berth low_carbon berth_app)
add_executable(berthctl berthctl.cc)
target_link_libraries(berthctl low_carbon berth_client)

enable_testing()
find_package(GTest REQUIRED)
add_executable(low_carbon_test low_carbon_test.cc)
target_link_libraries(low_carbon_test low_carbon berth_testing GTest::gtest_main)
add_test(NAME low_carbon COMMAND low_carbon_test)

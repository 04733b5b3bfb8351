# Collects the .cc files of the calling folder, and of the subfolders named after FOLDERS.
function(berth_sources result)
  set(patterns *.cc)
  foreach(folder IN LISTS ARGN)
    list(APPEND patterns "${folder}/*.cc")
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# berth_library(NAME [FOLDERS ...] [PUBLIC libraries...] [PRIVATE libraries...])
function(berth_library name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;PUBLIC;PRIVATE" ${ARGN})
  berth_sources(sources ${ARG_FOLDERS})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_compile_options(${name} PRIVATE ${BERTH_COMPILE_OPTIONS})
  target_compile_features(${name} PUBLIC cxx_std_20)
  target_link_libraries(${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# berth_program(NAME SOURCES files... LIBRARIES libraries...)
function(berth_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_compile_options(${name} PRIVATE ${BERTH_COMPILE_OPTIONS})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES})
endfunction()

function(berth_test_program name)
  berth_sources(sources)
  berth_program(${name} SOURCES ${sources} LIBRARIES ${ARGN} GTest::gmock GTest::gtest_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/bin")
  # Test code is slow to optimise and gains nothing from it.
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE
    BERTH_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BERTH_BIN_DIR="${PROJECT_BINARY_DIR}/bin")
endfunction()

# berth_test(NAME libraries...): one GoogleTest program from the calling folder.
function(berth_test name)
  berth_test_program(${name} ${ARGN})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
endfunction()

# berth_suite(NAME libraries... [SHARDS count]): the same, run by CTest as one test a shard, so that
# a shard's tests can share an API server. CTest lists one as skipped if some of its tests were
# skipped and none failed.
function(berth_suite name)
  cmake_parse_arguments(ARG "" SHARDS "" ${ARGN})
  berth_test_program(${name} ${ARG_UNPARSED_ARGUMENTS} berth_test_support)
  if(NOT ARG_SHARDS)
    set(ARG_SHARDS 1)
  endif()
  foreach(number RANGE 1 ${ARG_SHARDS})
    math(EXPR index "${number} - 1")
    add_test(NAME ${name}.${number} COMMAND ${name})
    # The cost has CTest start these first.
    set_tests_properties(${name}.${number} PROPERTIES TIMEOUT 900 COST 100
      ENVIRONMENT "GTEST_TOTAL_SHARDS=${ARG_SHARDS};GTEST_SHARD_INDEX=${index}"
      SKIP_REGULAR_EXPRESSION "SKIPPED . [^ ]*$")
  endforeach()
endfunction()

# Adds every subfolder of the calling folder that has a CMakeLists.txt.
function(berth_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endfunction()

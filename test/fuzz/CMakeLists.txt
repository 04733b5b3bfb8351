# Each NAME_fuzzer.cc here becomes a libFuzzer program. Configure with clang and
#   -DBERTH_FUZZ=ON -DBERTH_SANITIZE=address,undefined,fuzzer-no-link
# so that the libraries under test are instrumented too.
option(BERTH_FUZZ "Build the fuzzers" OFF)
if(NOT BERTH_FUZZ)
  return()
endif()
if(NOT BERTH_SANITIZE MATCHES "fuzzer-no-link")
  message(FATAL_ERROR "BERTH_FUZZ needs -DBERTH_SANITIZE=address,undefined,fuzzer-no-link")
endif()

target_compile_definitions(berth_cel PUBLIC FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)

# A fuzzer names what it links on its first line:  // Links: berth_base berth_cel
file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cc)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM name)
  file(STRINGS "${source}" links REGEX "^// Links: " LIMIT_COUNT 1)
  string(REGEX MATCHALL "berth_[a-z_]+" libraries "${links}")
  berth_program(${name} SOURCES "${source}" LIBRARIES ${libraries})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()

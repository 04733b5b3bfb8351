# Also installed, and read by find_package(Berth).
if(TARGET berth_grpc)
  return()
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(absl REQUIRED)
find_package(Boost 1.81 REQUIRED COMPONENTS url)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(prometheus-cpp REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(tl-expected REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)

# gRPC, Protocol Buffers and Abseil are linked from their archives. As some sixty shared libraries
# they would add over 10 ms to each start of berthctl. OpenSSL stays shared, for its updates.
find_program(PROTOC protoc REQUIRED)
find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)
add_library(berth_grpc INTERFACE IMPORTED)
foreach(archive grpc++ grpc gpr address_sorting upb cares protobuf z)
  find_library(ARCHIVE_${archive} lib${archive}.a REQUIRED)
  target_link_libraries(berth_grpc INTERFACE "${ARCHIVE_${archive}}")
endforeach()
target_link_libraries(berth_grpc INTERFACE
  absl::cord absl::flat_hash_map absl::random_random absl::statusor absl::str_format
  absl::synchronization absl::time PkgConfig::re2 OpenSSL::SSL OpenSSL::Crypto Threads::Threads)
find_library(GRPC_REFLECTION libgrpc++_reflection.a REQUIRED)

get_directory_property(imported IMPORTED_TARGETS)
list(FILTER imported INCLUDE REGEX "^absl::")
foreach(target IN LISTS imported)
  get_target_property(location ${target} IMPORTED_LOCATION_NONE)
  if(location)
    string(REGEX REPLACE "\\.so[.0-9]*$" ".a" location "${location}")
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION_NONE "${location}")
  endif()
endforeach()

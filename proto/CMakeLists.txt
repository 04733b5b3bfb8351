# berth_proto(NAME FILE): a library of the messages and gRPC stubs of one package.
function(berth_proto name file)
  string(REGEX REPLACE "\\.proto$" "" stem "${CMAKE_CURRENT_BINARY_DIR}/${file}")
  set(generated "${stem}.pb.h" "${stem}.pb.cc" "${stem}.grpc.pb.h" "${stem}.grpc.pb.cc")
  add_custom_command(OUTPUT ${generated} DEPENDS "${file}" VERBATIM
    COMMAND "${PROTOC}" "--plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN}" -I "${CMAKE_CURRENT_SOURCE_DIR}"
            --cpp_out=. --grpc_out=. "${file}")
  add_library(${name} STATIC ${generated})
  # Apart, so that a program which only uses the messages does not link gRPC.
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(${name} SYSTEM PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>")
  target_link_libraries(${name} PUBLIC berth_grpc)
endfunction()

berth_proto(berth_debug_proto berth/debug/v1/debug.proto)
berth_proto(berth_extender_proto berth/extender/v1/extender.proto)
berth_proto(berth_health_proto grpc/health/v1/health.proto)

berth_library(berth_base
  PUBLIC fmt::fmt tl::expected absl::flat_hash_map absl::flat_hash_set absl::btree absl::strings
         absl::inlined_vector absl::function_ref Threads::Threads
  PRIVATE absl::time simdjson::simdjson PkgConfig::yaml)
target_compile_definitions(berth_base PRIVATE BERTH_VERSION="${PROJECT_VERSION}")
add_subdirectory(log)

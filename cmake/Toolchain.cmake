set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

if(BERTH_SANITIZE)
  add_compile_options(-fsanitize=${BERTH_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${BERTH_SANITIZE})
endif()

# Scores must equal OCM's to the last bit, so a multiply and an add are never fused.
set(BERTH_COMPILE_OPTIONS -ffp-contract=off -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these falsely inside std::string, std::optional and std::variant.
  list(APPEND BERTH_COMPILE_OPTIONS -Wno-restrict -Wno-subobject-linkage -Wno-maybe-uninitialized -Wshadow=local -Wno-shadow)
else()
  # libstdc++ 12 trips this in its own std::stable_sort.
  list(APPEND BERTH_COMPILE_OPTIONS -Wno-deprecated-declarations)
endif()
if(BERTH_WERROR)
  list(APPEND BERTH_COMPILE_OPTIONS -Werror)
endif()

# For the asan and tsan presets.
add_library(firn_sanitizer_options OBJECT EXCLUDE_FROM_ALL tests/tools/sanitizer_options.cc)
target_compile_definitions(firn_sanitizer_options PRIVATE FIRN_REPORT_FOLDER="${CMAKE_BINARY_DIR}/reports"
  FIRN_SYMBOLIZER="${CMAKE_PREFIX_PATH}/x86_64-conda-linux-gnu/bin/addr2line")

if(CMAKE_CXX_FLAGS_RELEASE MATCHES -fsanitize)
  foreach(program firn firn_edit firn_tests)
    target_link_libraries(${program} PRIVATE firn_sanitizer_options)
  endforeach()
endif()

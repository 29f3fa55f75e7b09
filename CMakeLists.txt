cmake_minimum_required(VERSION 3.29)
project(firn VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers -Werror)
# Conda's libstdc++ was configured for an old glibc, so its timed waits would follow the wall clock, and hang when that
# is set back.
add_compile_definitions(_GLIBCXX_USE_PTHREAD_COND_CLOCKWAIT=1 _GLIBCXX_USE_PTHREAD_MUTEX_CLOCKLOCK=1)

include(cmake/dependencies.cmake)

include(cmake/precompiled_headers.cmake)

# firn_layer(NAME LIBRARY...) builds src/NAME. A layer may use only those before it; tools/layers.py checks the includes.
function(firn_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(firn_${name} STATIC ${sources})
  target_include_directories(firn_${name} PUBLIC src)
  target_link_libraries(firn_${name} PUBLIC ${ARGN})
  target_precompile_headers(firn_${name} REUSE_FROM firn_common_headers)
endfunction()

firn_layer(platform AWS::aws-checksums Boost::json CURL::libcurl fmt::fmt OpenSSL::SSL prometheus-cpp::core pugixml::pugixml
           ${PQ_LIBRARY} ${SQLITE_LIBRARY} Threads::Threads ${XXHASH_LIBRARY} ZLIB::ZLIB)
firn_layer(iceberg firn_platform Arrow::arrow_shared ArrowCompute::arrow_compute_shared Parquet::parquet_shared
           ${DEFLATE_LIBRARY} ${ORC_LIBRARY} ${ROARING_LIBRARY} ${SNAPPY_LIBRARY} ${ZSTD_LIBRARY})
firn_layer(access firn_platform)
firn_layer(catalog firn_access firn_iceberg)
firn_layer(maintenance firn_catalog)
firn_layer(replication firn_maintenance)
firn_layer(ingest firn_maintenance ${ICONV_LIBRARY} ${JQ_LIBRARY} ${UTF8PROC_LIBRARY})
firn_layer(sql firn_replication ${ICU_LIBRARY} ${ICU_I18N_LIBRARY})
include(cmake/function_table.cmake)
firn_layer(client firn_iceberg)
include(cmake/console.cmake)
firn_layer(api firn_console firn_ingest firn_sql)
firn_layer(app firn_api tomlplusplus::tomlplusplus)
firn_layer(cli firn_app firn_client ${EDIT_LIBRARY})

add_executable(firn src/cli/main.cc)
target_link_libraries(firn PRIVATE firn_cli CLI11::CLI11)
target_compile_definitions(firn PRIVATE FIRN_VERSION="${PROJECT_VERSION}")
set_target_properties(firn PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS firn)

add_executable(firn_plan EXCLUDE_FROM_ALL bench/drivers/plan.cc)
target_link_libraries(firn_plan PRIVATE firn_cli)

add_executable(firn_edit EXCLUDE_FROM_ALL tests/tools/edit.cc)
target_link_libraries(firn_edit PRIVATE firn_cli)

add_library(firn_faults MODULE EXCLUDE_FROM_ALL tests/faults/shim.cc)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/unit/*.cc)
add_executable(firn_tests EXCLUDE_FROM_ALL ${test_sources})
target_include_directories(firn_tests PRIVATE tests/unit)
target_link_libraries(firn_tests PRIVATE firn_cli GTest::gtest_main)
# Tests spend their time in the libraries, and compile several times faster unoptimised.
target_compile_options(firn_tests PRIVATE -O0)
target_precompile_headers(firn_tests PRIVATE ${FIRN_COMMON_HEADERS} <gtest/gtest.h>)

include(cmake/fuzzers.cmake)
include(cmake/sanitizers.cmake)

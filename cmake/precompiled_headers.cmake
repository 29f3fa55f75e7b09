# Parsing the standard library takes most of a small file's compile time, so it is done once.
# Every file still includes what it uses: clang-tidy runs without these.
set(FIRN_COMMON_HEADERS
    <algorithm> <array> <atomic> <chrono> <condition_variable> <functional> <map> <memory> <mutex> <optional> <set>
    <span> <string> <string_view> <thread> <unordered_map> <variant> <vector> <fmt/format.h>)
add_compile_options(-fpch-preprocess)

file(CONFIGURE OUTPUT no_code.cc CONTENT "")
add_library(firn_common_headers OBJECT ${CMAKE_BINARY_DIR}/no_code.cc)
target_link_libraries(firn_common_headers PRIVATE fmt::fmt)
target_precompile_headers(firn_common_headers PRIVATE ${FIRN_COMMON_HEADERS})

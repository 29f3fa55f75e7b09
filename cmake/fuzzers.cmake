# The unit tests run the targets on seeded mutations. With FIRN_FUZZ, libFuzzer runs them too.
target_sources(firn_tests PRIVATE tests/fuzz/targets.cc tests/fuzz/sql.cc)
target_include_directories(firn_tests PRIVATE tests)

foreach(target AvroData Manifest ManifestList Puffin Bitmap TableMetadata Sql)
  string(TOLOWER fuzz_${target} program)
  add_executable(${program} EXCLUDE_FROM_ALL tests/fuzz/entry.cc tests/fuzz/targets.cc)
  target_compile_definitions(${program} PRIVATE FIRN_FUZZ_TARGET=${target})
  target_include_directories(${program} PRIVATE tests tests/unit)
  target_link_libraries(${program} PRIVATE firn_iceberg)
  target_link_options(${program} PRIVATE -fsanitize=fuzzer)
endforeach()
target_sources(fuzz_sql PRIVATE tests/fuzz/sql.cc)
target_link_libraries(fuzz_sql PRIVATE firn_sql)

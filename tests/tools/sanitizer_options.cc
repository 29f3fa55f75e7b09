// Linked into the sanitizers' builds, because a query's worker gets no environment to read options from.

#define REPORTS "log_path=" FIRN_REPORT_FOLDER "/report:external_symbolizer_path=" FIRN_SYMBOLIZER ":"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

// A worker's memory is limited, and freed blocks count while they are in quarantine.
const char* __asan_default_options() { return REPORTS "quarantine_size_mb=32:malloc_context_size=12"; }

const char* __ubsan_default_options() { return REPORTS "print_stacktrace=1"; }

// Arrow and DuckDB are not instrumented, so their atomics order nothing in its eyes.
const char* __tsan_default_options() { return REPORTS "ignore_noninstrumented_modules=1"; }
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

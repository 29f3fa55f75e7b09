#include <cstddef>
#include <cstdint>

#include "fuzz/sql.h"
#include "fuzz/targets.h"

// The build names one of the targets for each program.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  firn::fuzz::FIRN_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}

#include "sql/natives/duckdb_api.h"

#include <dlfcn.h>

#include "platform/base/error.h"

namespace firn::sql {

void* FindInDuckDb(const char* name) {
  static void* const library = dlopen("libduckdb.so", RTLD_LAZY | RTLD_LOCAL);
  void* const address = library == nullptr ? nullptr : dlsym(library, name);
  if (address != nullptr) return address;
  const char* const cause = dlerror();
  Fail(Code::kInternal, "cannot load {} from DuckDB: {}", name, cause == nullptr ? "the library is missing" : cause);
}

}  // namespace firn::sql

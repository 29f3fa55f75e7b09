#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/command.h"
#include "cli/progress.h"
#include "iceberg/data/inventory.h"

// What the commands on a table share.
namespace firn::cli {

Option TableOption();
Option JsonOption();

// Writes to standard output. False once its reader has gone, which is no failure.
bool Print(std::string_view text);
// Writes a line to standard error.
void Complain(std::string_view message);

// Reads the arguments and acts on them. A failure to read them is printed, and gives kBadUsage.
template <auto kRead, auto kAct>
int ReadThenAct(const Arguments& arguments) {
  std::optional<decltype(kRead(arguments))> request;
  try {
    request = kRead(arguments);
  } catch (const Error& error) {
    Complain(error.what());
    return kBadUsage;
  }
  return kAct(*request);
}

// The value of --as-of, in milliseconds since 1970.
std::optional<int64_t> ReadAsOf(const Arguments& arguments);

// Such as "1 file" or "3 files".
std::string Count(int64_t count, std::string_view noun);

// Shows such as "Checked 3 of 8 manifests".
iceberg::ProgressReport ReportTo(Progress& progress, std::string_view verb);

}  // namespace firn::cli

#include "cli/tables/common.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>

#include "iceberg/model/value_text.h"

namespace firn::cli {

Option TableOption() { return {Option::Kind::kPositional, "TABLE", "BUCKET.NAMESPACE.TABLE"}; }
Option JsonOption() { return {Option::Kind::kSwitch, "json", "Print the result as JSON"}; }

bool Print(std::string_view text) {
  std::signal(SIGPIPE, SIG_IGN);
  while (!text.empty()) {
    const ssize_t written = write(STDOUT_FILENO, text.data(), text.size());
    if (written < 0 && errno == EPIPE) return false;
    if (written < 0 && errno != EINTR) FailWithErrno("write to", "standard output");
    if (written > 0) text.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

void Complain(std::string_view message) { std::fputs(fmt::format("firn: {}\n", message).c_str(), stderr); }

std::optional<int64_t> ReadAsOf(const Arguments& arguments) {
  const std::optional<std::string> given = arguments.Find("as-of");
  if (!given) return std::nullopt;
  // A shorter number is more likely seconds, or a date without dashes.
  if (const auto millis = ParseInteger(*given); millis && given->size() >= 12) return millis;
  std::string text = *given;
  std::ranges::replace(text, ' ', 'T');
  for (const std::string_view rest : {"", "Z", "T00:00Z"}) {
    const auto micros = iceberg::ParseValue(text + std::string(rest), {iceberg::TypeKind::kTimestampTz});
    if (micros) return iceberg::FloorDivide(std::get<int64_t>(*micros), 1000);
  }
  Fail(Code::kInvalid, "--as-of takes a time such as 2026-01-31T08:00:00+09:00, or milliseconds since 1970, not \"{}\"",
       Excerpt(*given));
}

std::string Count(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

iceberg::ProgressReport ReportTo(Progress& progress, std::string_view verb) {
  return [&progress, verb](std::string_view things, size_t done, size_t total) {
    progress.Show(fmt::format("{} {} of {} {}", verb, done, total, things));
  };
}

}  // namespace firn::cli

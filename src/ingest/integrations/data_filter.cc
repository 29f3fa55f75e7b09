#include "ingest/integrations/data_filter.h"

#include <fnmatch.h>

#include <algorithm>

#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::ingest {
namespace {

constexpr size_t kMaxParts = 3;

[[noreturn]] void Refuse(std::string_view reason) { Fail(Code::kInvalid, "the DataFilter is not valid: {}", reason); }

}  // namespace

DataFilter::Part DataFilter::TakePart(std::string_view& text) {
  if (!text.empty() && HasOnly(text.substr(0, 1), "\"'`")) {
    const size_t end = text.find(text.front(), 1);
    if (end == std::string_view::npos) Refuse("a quote is not closed");
    Part part{std::string(text.substr(1, end - 1)), true};
    text.remove_prefix(end + 1);
    return part;
  }
  if (text.starts_with('/')) Refuse("regular expressions are not supported; use *");
  Part part{std::string(text.substr(0, text.find_first_of("., \t\r\n")))};
  if (part.pattern.empty()) Refuse("a name is missing");
  if (part.pattern.find_first_of("?[]\\=") != std::string::npos) Refuse(fmt::format("put {} in quotes", part.pattern));
  text.remove_prefix(part.pattern.size());
  return part;
}

DataFilter::DataFilter(std::string_view text) {
  do {
    const auto [verb, rest] = SplitOnce(text, ':');
    if (Trim(verb) != "include" && Trim(verb) != "exclude") Refuse("a rule begins with include: or exclude:");
    Rule rule{Trim(verb) == "include"};
    text = Trim(rest);
    do {
      rule.parts.push_back(TakePart(text));
    } while (ConsumePrefix(text, "."));
    if (rule.parts.size() > kMaxParts) Refuse("a name is DATABASE.SCHEMA.TABLE at most");
    rules_.push_back(std::move(rule));
    text = Trim(text);
  } while (ConsumePrefix(text, ","));
  if (!text.empty()) Refuse(fmt::format("a comma is missing before \"{}\"", Excerpt(text)));
}

bool DataFilter::Includes(const std::vector<std::string>& name) const {
  const auto matches = [&](const Rule& rule) {
    auto word = name.rbegin();
    return std::all_of(rule.parts.rbegin(), rule.parts.rend(), [&](const Part& part) {
      const std::string& text = word != name.rend() ? *word++ : std::string();
      return part.is_literal ? part.pattern == text : fnmatch(part.pattern.c_str(), text.c_str(), 0) == 0;
    });
  };
  const auto last = std::find_if(rules_.rbegin(), rules_.rend(), matches);
  return last != rules_.rend() && last->includes;
}

}  // namespace firn::ingest

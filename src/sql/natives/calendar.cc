#include "sql/natives/calendar.h"

#include <unicode/basictz.h>

#include <array>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "iceberg/model/calendar.h"
#include "platform/base/text.h"
#include "sql/syntax/refusal.h"

namespace firn::sql {
namespace {

class FixedZone : public Zone {
 public:
  explicit FixedZone(int64_t offset) : name_(offset == 0 ? "UTC" : OffsetText(offset)), offset_(offset) {}

  const std::string& name() const override { return name_; }
  int64_t OffsetAt(int64_t /*instant*/) const override { return offset_; }
  int64_t ToInstant(int64_t local) const override { return local - offset_; }

 private:
  std::string name_;
  int64_t offset_;
};

class RegionZone : public Zone {
 public:
  RegionZone(std::string_view name, std::unique_ptr<icu::TimeZone> rules) : name_(name), rules_(std::move(rules)) {}

  const std::string& name() const override { return name_; }

  int64_t OffsetAt(int64_t instant) const override {
    int32_t standard = 0;
    int32_t summer = 0;
    UErrorCode status = U_ZERO_ERROR;
    rules_->getOffset(Millis(instant), false, standard, summer, status);
    return (standard + summer) * kMicrosPerMilli;
  }

  int64_t ToInstant(int64_t local) const override {
    int32_t standard = 0;
    int32_t summer = 0;
    UErrorCode status = U_ZERO_ERROR;
    static_cast<const icu::BasicTimeZone&>(*rules_).getOffsetFromLocal(Millis(local), UCAL_TZ_LOCAL_FORMER,
                                                                       UCAL_TZ_LOCAL_FORMER, standard, summer, status);
    return local - (standard + summer) * kMicrosPerMilli;
  }

 private:
  static double Millis(int64_t micros) { return static_cast<double>(FloorDivide(micros, kMicrosPerMilli)); }

  std::string name_;
  std::unique_ptr<icu::TimeZone> rules_;
};

// Takes +9, +09, +0930 and +09:30, up to 14 hours.
std::optional<int64_t> ParseOffset(std::string_view text) {
  const bool is_west = ConsumePrefix(text, "-");
  if (!is_west && !ConsumePrefix(text, "+")) return std::nullopt;
  auto [hours, minutes] = SplitOnce(text, ':');
  if (hours.size() == text.size()) {
    minutes = text.size() == 4 ? text.substr(2) : "00";
    hours = text.size() == 4 ? text.substr(0, 2) : text;
  }
  const std::optional<uint8_t> hour = ParseInteger<uint8_t>(hours);
  const std::optional<uint8_t> minute = ParseInteger<uint8_t>(minutes);
  if (!hour || !minute || hours.size() > 2 || minutes.size() != 2 || *minute > 59) return std::nullopt;
  const int64_t offset = *hour * kMicrosPerHour + *minute * kMicrosPerMinute;
  if (offset > 14 * kMicrosPerHour) return std::nullopt;
  return is_west ? -offset : offset;
}

std::unique_ptr<Zone> MakeZone(std::string_view name) {
  std::string_view rest = name;
  const bool is_etc = ConsumePrefix(rest, "Etc/");
  for (const std::string_view alias : {"UTC", "UCT", "UT", "GMT", "GMT0", "Greenwich", "Universal", "Zulu", "Z"}) {
    if (rest == alias) return std::make_unique<FixedZone>(0);
  }
  if (!ConsumePrefix(rest, "GMT") && !ConsumePrefix(rest, "UTC")) ConsumePrefix(rest, "UT");
  if (const std::optional<int64_t> offset = ParseOffset(rest)) {
    // Etc/GMT+5 is five hours west.
    return std::make_unique<FixedZone>(is_etc && name.starts_with("Etc/GMT") ? -*offset : *offset);
  }
  // ICU also knows abbreviations such as PST, which Trino does not.
  if (name.size() <= 3 && !(name == "CET" || name == "EET" || name == "MET" || name == "WET" || name == "NZ" ||
                            name == "GB" || name == "PRC" || name == "ROK")) {
    return nullptr;
  }
  const auto id = icu::UnicodeString::fromUTF8(name);
  icu::UnicodeString canonical;
  UBool is_listed = 0;
  UErrorCode status = U_ZERO_ERROR;
  icu::TimeZone::getCanonicalID(id, canonical, is_listed, status);
  if (U_FAILURE(status) || !is_listed) return nullptr;
  return std::make_unique<RegionZone>(name, std::unique_ptr<icu::TimeZone>(icu::TimeZone::createTimeZone(id)));
}

}  // namespace

Civil CivilOf(int64_t days) {
  const iceberg::CivilDate date = iceberg::DateOfDay(days);
  return {date.year, date.month, date.day};
}

int64_t DaysOf(const Civil& date) {
  const std::optional<int64_t> first = iceberg::DayOfDate({date.year, static_cast<int>(date.month), 1});
  if (!first) Refuse("NUMERIC_VALUE_OUT_OF_RANGE", {}, "the date is out of range");
  return *first + date.day - 1;
}

int64_t DaysInMonth(int64_t year, int64_t month) {
  constexpr std::array<int64_t, 12> kDays = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  const bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  return month == 2 && is_leap ? 29 : kDays.at(static_cast<size_t>(month - 1));
}

IsoWeek IsoWeekOf(int64_t days) {
  const int64_t thursday = days - DayOfWeek(days) + 4;
  const int64_t year = CivilOf(thursday).year;
  return {year, (thursday - DaysOf({year, 1, 1})) / 7 + 1};
}

int64_t MondayOf(const IsoWeek& week) {
  const int64_t in_first_week = DaysOf({week.year, 1, 4});
  return in_first_week - DayOfWeek(in_first_week) + 1 + (week.week - 1) * 7;
}

int64_t MicrosOf(int64_t days, int64_t micros_of_day) {
  // Leaves room for a time of day and a zone's offset.
  constexpr int64_t kMaxDays = INT64_MAX / kMicrosPerDay - 30;
  if (days > kMaxDays || days < -kMaxDays) Refuse("NUMERIC_VALUE_OUT_OF_RANGE", {}, "the time is out of range");
  return days * kMicrosPerDay + micros_of_day;
}

const Zone* Zone::Find(std::string_view name) {
  thread_local std::pair<std::string, const Zone*> last;
  if (last.first == name) return last.second;
  static std::mutex mutex;
  static std::map<std::string, std::unique_ptr<Zone>, std::less<>> zones;
  const std::scoped_lock lock(mutex);
  auto found = zones.find(name);
  if (found == zones.end()) {
    std::unique_ptr<Zone> zone = MakeZone(name);
    if (!zone) return nullptr;
    found = zones.emplace(name, std::move(zone)).first;
  }
  last = {found->first, found->second.get()};
  return last.second;
}

const Zone& Zone::Named(std::string_view name) {
  const Zone* zone = Find(name);
  if (zone == nullptr) Refuse("NOT_SUPPORTED", {}, "Time zone not supported: {}", Excerpt(name));
  return *zone;
}

std::string OffsetText(int64_t offset_micros, std::string_view separator) {
  const int64_t seconds = std::abs(offset_micros) / kMicrosPerSecond;
  std::string text =
      fmt::format("{}{:02}{}{:02}", offset_micros < 0 ? '-' : '+', seconds / 3600, separator, seconds / 60 % 60);
  if (seconds % 60 != 0) text += fmt::format("{}{:02}", separator, seconds % 60);
  return text;
}

}  // namespace firn::sql

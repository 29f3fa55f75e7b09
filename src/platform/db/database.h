#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "platform/base/clock.h"
#include "platform/base/id.h"
#include "platform/base/keyed_mutex.h"

// Firn's state. Statements keep to the SQL that SQLite and PostgreSQL share: $1 placeholders, BIGINT and TEXT
// columns, and text that compares by its bytes.
namespace firn::db {

// A value for a placeholder. It does not own text, so it lives only as long as the call.
struct Parameter {
  // NOLINTBEGIN(google-explicit-constructor)
  Parameter(std::integral auto number) : value(static_cast<int64_t>(number)), is_number(true) {}
  Parameter(Instant at) : Parameter(EpochMillis(at)) {}
  Parameter(std::string_view text) : value(text) {}
  Parameter(const std::string& text) : value(std::string_view(text)) {}
  Parameter(const char* text) : value(std::string_view(text)) {}
  template <typename Tag, typename T>
  Parameter(const Id<Tag, T>& id) : Parameter(id.value) {}
  template <typename T>
  Parameter(const std::optional<T>& maybe) : is_number(std::is_integral_v<T> || std::is_same_v<T, Instant>) {
    if constexpr (requires { typename T::Value; }) is_number = std::is_integral_v<typename T::Value>;
    if (maybe) value = Parameter(*maybe).value;
  }
  // NOLINTEND(google-explicit-constructor)

  std::variant<std::monostate, int64_t, std::string_view> value;
  bool is_number = false;  // PostgreSQL wants the type of a NULL too.
};

struct Parameters : std::span<const Parameter> {
  Parameters() = default;
  Parameters(std::initializer_list<Parameter> list) : span(list.begin(), list.size()) {}
  explicit Parameters(const std::vector<Parameter>& all) : span(all) {}
};

// A result row, read from left to right.
class Row {
 public:
  using Cell = std::variant<std::monostate, int64_t, std::string>;

  explicit Row(std::vector<Cell> cells) : cells_(std::move(cells)) {}

  int64_t Integer() { return std::get<int64_t>(cells_.at(next_++)); }
  Instant Time() { return FromEpochMillis(Integer()); }
  std::string Text() { return std::get<std::string>(std::move(cells_.at(next_++))); }
  std::optional<int64_t> OptionalInteger() { return SkipNull() ? std::nullopt : std::optional(Integer()); }
  std::optional<Instant> OptionalTime() { return SkipNull() ? std::nullopt : std::optional(Time()); }
  std::optional<std::string> OptionalText() { return SkipNull() ? std::nullopt : std::optional(Text()); }

 private:
  bool SkipNull() {
    const bool null = std::holds_alternative<std::monostate>(cells_.at(next_));
    if (null) ++next_;
    return null;
  }

  std::vector<Cell> cells_;
  size_t next_ = 0;
};

// An open transaction. Statements are prepared once and kept, so their text must come from a fixed set.
class Transaction {
 public:
  virtual ~Transaction() = default;
  virtual std::vector<Row> Query(std::string_view sql, Parameters parameters = {}) = 0;
  // Returns how many rows it changed.
  virtual int64_t Execute(std::string_view sql, Parameters parameters = {}) = 0;
  virtual bool HasTable(std::string_view name) = 0;

  std::optional<Row> QueryOne(std::string_view sql, Parameters parameters = {}) {
    std::vector<Row> rows = Query(sql, parameters);
    return rows.empty() ? std::nullopt : std::optional(std::move(rows.front()));
  }
};

// How this process stands among those that use the database.
struct Membership {
  std::string node;                        // Its name, which outlives a restart. Empty if it is alone.
  Millis lease = std::chrono::minutes(1);  // How long a node that falls silent keeps what it holds.

  bool shared() const { return !node.empty(); }
};

// Thread-safe. Work given to it must be short, do no other I/O, and start no second transaction. It may run on
// another thread, while the caller waits.
class Database {
 public:
  using Work = std::function<void(Transaction&)>;

  virtual ~Database() = default;

  const Membership& membership() const { return membership_; }

  // Keeps out all other threads of all nodes. A node that falls silent loses its locks, and its writes then fail until
  // it has let go of them all. None may be taken inside a transaction.
  [[nodiscard]] KeyedMutex::Guard Lock(const std::string& key) {
    KeyedMutex::Guard own = locks_.Lock(key);
    if (!membership_.shared()) return own;
    return std::make_shared<std::array<KeyedMutex::Guard, 2>>(std::array{std::move(own), LockNodes(key, false)});
  }

  // Keeps out only other nodes: all of them, or those that do not ask to share.
  [[nodiscard]] virtual KeyedMutex::Guard LockNodes(const std::string& /*key*/, bool /*shares*/) { return nullptr; }

  // Runs the work on one consistent state that holds every finished write, and returns its result.
  template <typename Function>
  auto Read(const Function& work) {
    return Run(&Database::RunRead, work);
  }

  // Runs the work serializably, and returns its result once it is on disk. If it throws, nothing changed, except
  // that after kOutcomeUnknown either all of it did or none.
  template <typename Function>
  auto Write(const Function& work) {
    return Run(&Database::RunWrite, work);
  }

 protected:
  explicit Database(Membership membership = {}) : membership_(std::move(membership)) {}

  virtual void RunRead(const Work& work) = 0;
  virtual void RunWrite(const Work& work) = 0;

 private:
  template <typename Function>
  auto Run(void (Database::*run)(const Work&), const Function& work) {
    using Result = std::invoke_result_t<Function, Transaction&>;
    if constexpr (std::is_void_v<Result>) {
      (this->*run)(std::cref(work));
    } else {
      std::optional<Result> result;
      (this->*run)([&](Transaction& txn) { result.emplace(work(txn)); });
      return std::move(result).value();
    }
  }

  const Membership membership_;
  KeyedMutex locks_;
};

}  // namespace firn::db

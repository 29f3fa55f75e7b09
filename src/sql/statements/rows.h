#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "iceberg/data/batches.h"
#include "iceberg/model/schema.h"
#include "iceberg/model/value.h"

namespace firn::sql::statements {

// A value of any type. The default is null.
struct Cell {
  // NOLINTBEGIN(google-explicit-constructor): a row reads best as a list of plain values.
  Cell() = default;
  Cell(bool flag) : value(flag) {}
  Cell(int32_t number) : value(int64_t{number}) {}
  Cell(int64_t number) : value(number) {}
  Cell(const char* text) : value(std::string(text)) {}
  Cell(std::string_view text) : value(std::string(text)) {}
  Cell(std::string text) : value(std::move(text)) {}
  Cell(iceberg::Value primitive) : value(std::move(primitive)) {}
  template <typename Tag, typename T>
  Cell(const Id<Tag, T>& id) : Cell(id.value) {}
  template <typename T>
  Cell(const std::optional<T>& maybe) : Cell(maybe ? Cell(*maybe) : Cell()) {}
  // NOLINTEND(google-explicit-constructor)

  // A list's elements, a struct's fields, or a map's keys and values in turn.
  static Cell Of(std::vector<Cell> parts) {
    Cell cell(true);
    cell.parts = std::move(parts);
    return cell;
  }

  iceberg::Value value;
  std::vector<Cell> parts;
};

// Makes batches in the forms of iceberg::ToArrow, a row at a time.
class Rows {
 public:
  // It keeps only these columns of the schema.
  Rows(const iceberg::Schema& schema, std::vector<size_t> columns);
  ~Rows();

  const iceberg::Schema& kept() const { return kept_; }
  int64_t size() const { return size_; }

  void Add(const std::vector<Cell>& row);
  // Those added since the last time.
  iceberg::Batch Take();

 private:
  struct Builders;
  std::vector<size_t> columns_;
  iceberg::Schema kept_;
  std::unique_ptr<Builders> builders_;
  int64_t size_ = 0;
};

}  // namespace firn::sql::statements

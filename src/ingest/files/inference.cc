#include "ingest/files/inference.h"

#include "iceberg/model/properties.h"
#include "ingest/files/names.h"
#include "ingest/files/numbers.h"

namespace firn::ingest {
namespace {

using iceberg::Field;
using iceberg::Type;
using enum iceberg::TypeKind;

constexpr int kMaxDecimalDigits = 38;

// One file's part of a column.
struct Part {
  SurveyedFile* file;
  Shape* shape;
};

struct Column {
  std::string name;
  std::vector<Part> parts;
};

std::optional<Type> NumberType(const std::vector<Part>& parts) {
  NumberFacts facts;
  for (const auto& [file, shape] : parts) {
    if (shape->marks.IsMixed()) return std::nullopt;
    facts.Add(shape->spelling.mark == DecimalMark::kComma ? shape->with_comma : shape->with_point);
  }
  if (!facts.fractional) return facts.beyond_long ? std::nullopt : std::optional(Type{kLong});
  if (!facts.beyond_double) return Type{kDouble};
  if (facts.non_finite || facts.whole_digits + facts.scale > kMaxDecimalDigits) return std::nullopt;
  return Type{kDecimal, kMaxDecimalDigits, facts.scale};
}

std::optional<Type> MomentType(const std::vector<Part>& parts, const LoadOptions& options) {
  MomentFacts facts;
  for (const auto& [file, shape] : parts) {
    if (shape->orders.IsMixed()) return std::nullopt;
    facts.Add(shape->moments);
  }
  if (!facts.with_time) return Type{kDate};
  if (options.utc_offset_seconds) return Type{kTimestampTz};
  if (facts.with_offset && facts.without_offset) return std::nullopt;
  return Type{facts.with_offset ? kTimestampTz : kTimestamp};
}

// Where neither type holds the other, the first stands, and the values of later files must fit it.
Type DeclaredType(const Column& column) {
  std::optional<Type> widest;
  for (const auto& [file, shape] : column.parts) {
    if (shape->counts[Shape::kTyped] == 0) continue;
    if (!shape->declared) {
      Fail(Code::kInvalid, "{}: Iceberg has no type for column {}; choose one with --type, or pass --ignore",
           file->name, Quoted(shape->name));
    }
    const Type& type = *shape->declared;
    const auto widens = [&](auto from, auto to) { return widest->kind == from && type.kind == to; };
    if (!widest || widens(kInt, kLong) || widens(kFloat, kDouble)) widest = type;
    if (widens(kDecimal, kDecimal)) {
      const int whole = std::max(widest->precision - widest->scale, type.precision - type.scale);
      widest->scale = std::max(widest->scale, type.scale);
      widest->precision = std::min(whole + widest->scale, kMaxDecimalDigits);
    }
  }
  return widest.value();
}

// A value that keeps the column from having the type of most others.
const Example* OddValue(const Shape& shape) {
  if (shape.first_text) return &*shape.first_text;
  for (const Rivalry* rivalry : {&shape.marks, &shape.orders}) {
    if (!rivalry->IsMixed()) continue;
    return rivalry->only_first->line > rivalry->only_second->line ? &*rivalry->only_first : &*rivalry->only_second;
  }
  return nullptr;
}

void ExplainText(const Column& column) {
  for (const auto& [file, shape] : column.parts) {
    const Example* odd = OddValue(*shape);
    const auto& counts = shape->counts;
    const int64_t typed = counts[Shape::kNumber] + counts[Shape::kMoment] + counts[Shape::kBoolean];
    if (odd == nullptr || (typed < counts[Shape::kText] && !IsAmount(odd->text))) continue;
    file->notes.push_back(fmt::format("column {} is text because line {} has {}{}", column.name, odd->line,
                                      Quoted(odd->text), typed > 0 ? " (see --null and --type)" : ""));
    return;
  }
}

class Inference {
 public:
  explicit Inference(const LoadOptions& options) : options_(options) {}

  std::vector<Field> Fields(const std::vector<Part>& objects, bool top) {
    std::vector<Field> fields;
    for (const Column& column : Gather(objects, top)) {
      const auto given = top ? options_.types.find(column.name) : options_.types.end();
      fields.push_back(NewField(column.name, given == options_.types.end() ? TypeOf(column) : given->second));
    }
    return fields;
  }

  int format_version() const { return format_version_; }

 private:
  Field NewField(std::string name, Type type, bool required = false) {
    format_version_ = std::max(format_version_, type.FirstFormatVersion());
    return {.id = iceberg::FieldId(++last_id_), .name = std::move(name), .type = std::move(type), .required = required};
  }

  // Members of different files share a column if their names are the same, as given or else as normalised.
  std::vector<Column> Gather(const std::vector<Part>& objects, bool top) const {
    std::vector<Column> columns;
    std::set<std::string> taken;
    std::multimap<std::string, size_t> by_given_name;
    std::multimap<std::string, size_t> by_normal_name;
    for (const Part& object : objects) {
      std::vector<Shape>& members = object.shape->members;
      const std::vector<std::string> normal = NormalNames(*object.shape);
      const auto join = [&](Shape& member, const std::multimap<std::string, size_t>& index, const std::string& name) {
        for (auto [entry, end] = index.equal_range(name); entry != end && member.column.empty(); ++entry) {
          Column& column = columns[entry->second];
          if (!column.parts.empty() && column.parts.back().file == object.file) continue;
          column.parts.push_back({object.file, &member});
          member.column = column.name;
        }
      };
      std::vector<size_t> wanted;
      for (size_t i = 0; i < members.size(); ++i) {
        if (members[i].name.empty() && members[i].IsEmpty()) continue;
        if (!top || !IsIgnored(members[i], normal[i], options_)) wanted.push_back(i);
      }
      for (const size_t i : wanted) join(members[i], by_given_name, members[i].name);
      for (const size_t i : wanted) {
        join(members[i], by_normal_name, normal[i]);
        if (!members[i].column.empty()) continue;
        if (!members[i].name.empty()) by_given_name.emplace(members[i].name, columns.size());
        by_normal_name.emplace(normal[i], columns.size());
        members[i].column = TakeFreeName(normal[i], taken);
        columns.push_back({members[i].column, {{object.file, &members[i]}}});
      }
    }
    return columns;
  }

  Field Item(const Column& column, size_t index, const std::string& name) {
    Column items{column.name + "." + name};
    for (const auto& [file, shape] : column.parts) {
      if (index < shape->items.size()) items.parts.push_back({file, &shape->items[index]});
    }
    return NewField(name, TypeOf(items), name == "key");
  }

  std::optional<Type> TypeOfKind(Shape::Kind kind, const Column& column) {
    switch (kind) {
      case Shape::kBoolean:
        return Type{kBoolean};
      case Shape::kNumber:
        return NumberType(column.parts);
      case Shape::kMoment:
        return MomentType(column.parts, options_);
      case Shape::kList:
        return Type{.kind = kList, .fields = {Item(column, 0, "element")}};
      case Shape::kMap:
        return Type{.kind = kMap, .fields = {Item(column, 0, "key"), Item(column, 1, "value")}};
      case Shape::kObject: {
        Type type{.kind = kStruct, .fields = Fields(column.parts, false)};
        return type.fields.empty() ? std::nullopt : std::optional(std::move(type));
      }
      default:
        return std::nullopt;
    }
  }

  Type TypeOf(const Column& column) {
    std::set<Shape::Kind> kinds;
    for (const auto& [file, shape] : column.parts) {
      for (size_t kind = 0; kind < Shape::kKinds; ++kind) {
        if (shape->counts[kind] > 0) kinds.insert(static_cast<Shape::Kind>(kind));
      }
    }
    if (kinds.contains(Shape::kTyped)) return DeclaredType(column);
    const std::optional<Type> type = kinds.size() == 1 ? TypeOfKind(*kinds.begin(), column) : std::nullopt;
    const bool memberless = kinds == std::set{Shape::kObject} && !type;
    for (const auto& [file, shape] : column.parts) {
      shape->spelling.inferred = true;
      shape->spelling.only_blanks = (kinds.empty() || memberless) && !file->complete;
    }
    if (!type) ExplainText(column);
    return type.value_or(Type{kString});
  }

  const LoadOptions& options_;
  int32_t last_id_ = 0;
  int format_version_ = 1;
};

}  // namespace

iceberg::TableDefinition InferTable(std::vector<SurveyedFile>& files, const LoadOptions& options) {
  std::vector<Part> parts;
  parts.reserve(files.size());
  for (SurveyedFile& file : files) parts.push_back({&file, &file.rows});
  Inference inference(options);
  iceberg::TableDefinition table{.schema = {.fields = inference.Fields(parts, true)}};
  const std::vector<Field>& fields = table.schema.fields;
  if (fields.empty()) Fail(kMisfit, "{}: there are no columns to make a table of", files.at(0).name);
  for (const auto& [name, type] : options.types) {
    if (std::ranges::count(fields, name, &Field::name) > 0) continue;
    std::vector<std::string> names(fields.size());
    std::ranges::transform(fields, names.begin(), &Field::name);
    Fail(kMisfit, "--type names {}, but the columns are {}", Quoted(name), Excerpt(Join(names, ", ")));
  }
  if (inference.format_version() > 2) {
    table.properties.emplace(iceberg::property::kFormatVersion, std::to_string(inference.format_version()));
  }
  return table;
}

bool IsIgnored(const Shape& column, const std::string& normal_name, const LoadOptions& options) {
  return std::ranges::count(options.ignored, column.name) + std::ranges::count(options.ignored, normal_name) > 0;
}

std::vector<std::string> NormalNames(const Shape& object) {
  std::vector<std::string> given(object.members.size());
  std::ranges::transform(object.members, given.begin(), &Shape::name);
  return ColumnNames(given);
}

}  // namespace firn::ingest

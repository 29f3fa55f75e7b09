#include <fmt/ranges.h>

#include <set>

#include "ingest/files/block_passes.h"
#include "ingest/files/column_builder.h"
#include "ingest/files/file_reader.h"
#include "ingest/files/names.h"

namespace firn::ingest {
namespace {

using iceberg::Type;
using iceberg::TypeKind;
using Kind = JsonValue::Kind;

// Errors gain the line.
void ForEachObject(const Block& block, const std::function<void(const JsonValue&, Place)>& visit) {
  JsonParser parser;
  const std::string_view text = block.text;
  for (size_t start = 0, length = 0; start < text.size(); start += length) {
    length = FirstLineLength(text.substr(start));
    const std::string_view line = Trim(text.substr(start, length));
    if (line.empty() || line.starts_with("//")) continue;
    try {
      if (line.starts_with('[')) {
        Fail(Code::kMalformed, "an array starts here, but JSON Lines has one object a line; jq -c '.[]' converts it");
      }
      if (line == "{") {
        Fail(Code::kMalformed, "the object is indented, but JSON Lines has one object a line; jq -c . converts it");
      }
      const JsonValue& value = parser.Parse(line);
      if (value.kind != Kind::kObject) Fail(Code::kMalformed, "{} is not an object", Quoted(line));
      visit(value, {block, start});
    } catch (const Error& error) {
      const std::string_view cause = error.what();
      Fail(error.code(), "line {}{} {}", block.LineAt(start), cause.starts_with("column ") ? "," : ":", cause);
    }
  }
}

class Surveyor {
 public:
  explicit Surveyor(const LoadOptions& options) : options_(options) {}

  // The table's type, if there is one, tells maps from structs, and spares the study of what will be kept as text.
  void Visit(Shape& shape, const JsonValue& value, const Type* type, Place place) {
    if (value.kind == Kind::kNull || (type != nullptr && type->kind == TypeKind::kString)) return;
    if (value.kind == Kind::kBoolean) {
      ++shape.counts[Shape::kBoolean];
    } else if (!value.IsNested()) {
      Observe(shape, value.text, value.kind == Kind::kNumber ? Literal::kJsonNumber : Literal::kJsonString, place,
              options_);
    } else if (value.kind == Kind::kArray) {
      ++shape.counts[Shape::kList];
      if (shape.items.empty()) shape.items.push_back({shape.name});
      const Type* element = type != nullptr && type->kind == TypeKind::kList ? &type->fields[0].type : nullptr;
      for (const JsonValue& item : value.children) Visit(shape.items[0], item, element, place);
    } else if (type != nullptr && type->kind == TypeKind::kMap) {
      shape.items.resize(2, {shape.name});
      for (const JsonValue& entry : value.children) {
        Observe(shape.items[0], entry.key, Literal::kJsonString, place, options_);
        Visit(shape.items[1], entry, &type->fields[1].type, place);
      }
    } else {
      VisitMembers(shape, value, type, place, false);
    }
  }

  void VisitMembers(Shape& shape, const JsonValue& object, const Type* type, Place place, bool top) {
    ++shape.counts[Shape::kObject];
    for (const JsonValue& member : object.children) {
      const auto [entry, added] = shape.by_name.try_emplace(member.key, shape.members.size());
      if (added) shape.members.push_back({member.key});
      if (added && ++columns_ > kMaxColumns) {
        Fail(Code::kTooLarge, "the objects have over {} different keys; keep them as JSON with --type COLUMN=string",
             kMaxColumns);
      }
      Visit(shape.members[entry->second], member, MemberType(type, member.key, top), place);
    }
  }

 private:
  const Type* MemberType(const Type* object, const std::string& key, bool top) {
    if (object == nullptr && !top) return nullptr;
    const auto [entry, added] = member_types_.try_emplace({object, key});
    if (!added) return entry->second;
    static const Type text{TypeKind::kString};
    const std::string normal = SnakeCase(key);
    if (top && IsIgnored({key}, normal, options_)) return entry->second = &text;
    if (object == nullptr)
      return entry->second = options_.types.contains(normal) ? &options_.types.at(normal) : nullptr;
    const iceberg::Field* field = FindField(*object, key);
    return entry->second = field != nullptr ? &field->type : nullptr;
  }

  const LoadOptions& options_;
  size_t columns_ = 0;
  std::map<std::pair<const Type*, std::string>, const Type*> member_types_;
};

class Converter {
 public:
  explicit Converter(const LoadOptions& options) : options_(options) {}

  void AppendRow(const JsonValue& object, const Binding& binding, ColumnBuilder& rows) {
    try {
      AppendMembers(object, binding, rows);
    } catch (const Error& error) {
      if (path_.empty()) throw;
      throw error.Within(fmt::format("column {}", Quoted(fmt::format("{}", fmt::join(path_, ".")))));
    }
  }

 private:
  void Append(const JsonValue& value, const Binding& binding, ColumnBuilder& column) {
    const TypeKind kind = column.field().type.kind;
    if (value.kind == Kind::kNull || (!value.IsNested() && MeansNull(value.text, options_))) {
      column.AppendNull();
    } else if (value.kind == Kind::kObject && kind == TypeKind::kStruct) {
      AppendMembers(value, binding, column);
    } else if (value.kind == Kind::kObject && kind == TypeKind::kMap) {
      AppendEntries(value, binding, column);
    } else if (value.kind == Kind::kArray && kind == TypeKind::kList) {
      for (const JsonValue& item : value.children) Append(item, binding.children[0], column.child(0));
      column.EndNested();
    } else if (value.IsNested()) {
      column.AppendText(value.Print(), binding.spelling);
    } else {
      AppendScalar(value, binding.spelling, column);
    }
  }

  static void AppendScalar(const JsonValue& value, Spelling spelling, ColumnBuilder& column) {
    const TypeKind kind = column.field().type.kind;
    if (value.kind == Kind::kNumber) spelling.mark = DecimalMark::kPoint;
    if (value.kind == Kind::kString && spelling.inferred && kind <= TypeKind::kDecimal) {
      if (std::string scratch; !Tidy(value.text, scratch).empty()) Fail(kMisfit, "{} is a string", Quoted(value.text));
    }
    column.AppendText(value.text, spelling);
  }

  void AppendMembers(const JsonValue& object, const Binding& binding, ColumnBuilder& column) {
    for (size_t i = 0; i < object.children.size(); ++i) {
      const JsonValue& member = object.children[i];
      path_.emplace_back(member.key);
      const Binding& child = FindChild(binding, member.key, i);
      if (child.IsStored()) {
        ColumnBuilder& values = column.child(child.field);
        if (values.length() > column.length()) Fail(Code::kMalformed, "the key comes twice in one object");
        Append(member, child, values);
      } else if (child.field == Binding::kMustBeBlank && (member.IsNested() || !member.text.empty())) {
        Fail(kMisfit, "a value has an empty key");
      }
      path_.pop_back();
    }
    for (size_t field = 0; field < column.field().type.fields.size(); ++field) {
      if (column.child(field).length() == column.length()) column.child(field).AppendDefault();
    }
    column.EndNested();
  }

  void AppendEntries(const JsonValue& object, const Binding& binding, ColumnBuilder& column) {
    std::set<std::string_view> keys;
    for (const JsonValue& entry : object.children) {
      path_.emplace_back(entry.key);
      if (!keys.insert(entry.key).second) Fail(Code::kMalformed, "the key comes twice in one object");
      column.child(0).AppendText(entry.key, binding.children[0].spelling);
      Append(entry, binding.children[1], column.child(1));
      path_.pop_back();
    }
    column.EndNested();
  }

  // Keys mostly come in the same order on every line.
  static const Binding& FindChild(const Binding& object, const std::string& key, size_t position) {
    if (position < object.children.size() && object.children[position].name == key) return object.children[position];
    const auto found = object.by_name.find(key);
    if (found == object.by_name.end()) Fail(kMisfit, "the key is new");
    return object.children[found->second];
  }

  const LoadOptions& options_;
  std::vector<std::string_view> path_;  // The keys down to the value in hand.
};

size_t CountColumns(const Type& type) {
  size_t count = 1;
  for (const iceberg::Field& field : type.fields) count += CountColumns(field.type);
  return count;
}

class JsonLinesReader final : public FileReader {
 public:
  JsonLinesReader(InputFile file, const LoadOptions& options) : file_(std::move(file)), options_(options) {}

  SurveyedFile Survey(bool whole, const Type* row, const SurveyProgress& progress) const override {
    SurveyedFile survey{file_.name()};
    Surveyor surveyor(options_);
    const auto observe = [&](const Block& block) {
      ForEachObject(block, [&](const JsonValue& object, Place place) {
        surveyor.VisitMembers(survey.rows, object, row, place, true);
      });
    };
    TextBlocks text(file_, options_.encoding);
    SurveyBlocks(text, WholeLinesLength, whole, survey, observe, progress);
    SettleSpellings(survey.rows, std::nullopt, options_);
    return survey;
  }

  std::vector<std::string> Read(const Binding& binding, const iceberg::Field& row,
                                const BatchSink& sink) const override {
    const auto convert = [&](const Block& block) {
      ColumnBuilder rows(row);
      Converter converter(options_);
      ForEachObject(block, [&](const JsonValue& object, Place) { converter.AppendRow(object, binding, rows); });
      return rows.FinishBatch();
    };
    TextBlocks text(file_, options_.encoding);
    ConvertBlocks(text, WholeLinesLength, BlockBytesFor(CountColumns(row.type)), convert, sink);
    return EncodingNotes(text);
  }

 private:
  const InputFile file_;
  const LoadOptions& options_;
};

}  // namespace

std::unique_ptr<FileReader> OpenJsonLines(const InputFile& file, const LoadOptions& options) {
  return std::make_unique<JsonLinesReader>(file, options);
}

}  // namespace firn::ingest

#include "ingest/files/binding.h"

#include "ingest/files/names.h"

namespace firn::ingest {
namespace {

using iceberg::Field;
using iceberg::Type;
using iceberg::TypeKind;

// A struct's fields, each of which can be claimed once.
class Claims {
 public:
  explicit Claims(const std::vector<Field>& fields) : claimed_(fields.size()) {
    for (size_t i = 0; i < fields.size(); ++i) {
      by_name_.emplace(fields[i].name, i);
      by_normal_name_.emplace(SnakeCase(fields[i].name), i);
    }
  }

  std::optional<size_t> Exactly(const std::string& name) { return Claim(by_name_, name); }
  std::optional<size_t> Normalised(const std::string& name) { return Claim(by_normal_name_, name); }
  bool IsClaimed(size_t field) const { return claimed_[field]; }

 private:
  // Fails rather than choose between two.
  std::optional<size_t> Claim(const std::multimap<std::string, size_t>& index, const std::string& name) {
    std::optional<size_t> found;
    for (auto [entry, end] = index.equal_range(name); entry != end; ++entry) {
      if (claimed_[entry->second]) continue;
      if (found) Fail(Code::kInvalid, "{} may mean several columns of the table; give the exact name", Quoted(name));
      found = entry->second;
    }
    if (found) claimed_[*found] = true;
    return found;
  }

  std::multimap<std::string, size_t> by_name_;
  std::multimap<std::string, size_t> by_normal_name_;
  std::vector<bool> claimed_;
};

[[noreturn]] void FailUnknown(const std::string& name, const Type& object, bool top) {
  std::vector<std::string> names(object.fields.size());
  std::ranges::transform(object.fields, names.begin(), &Field::name);
  Fail(Code::kInvalid, "the table has no column left for {}; {} {}{}", Quoted(name),
       top ? "its columns are" : "the fields there are", Excerpt(Join(names, ", ")),
       top ? "; rename it, or leave it out with --ignore" : "");
}

bool DependsOnSpelling(const Type& type) {
  return (type.kind >= TypeKind::kInt && type.kind <= TypeKind::kDate) || type.IsTimestamp();
}

class Binder {
 public:
  Binder(SurveyedFile& file, const LoadOptions& options) : file_(file), options_(options) {}

  Binding BindValue(const Shape& shape, const Type& type, size_t field, bool top = false) {
    Binding binding{shape.name, field, shape.spelling};
    if (type.kind == TypeKind::kStruct) {
      BindMembers(binding, shape, type, top);
    } else if (type.IsNested()) {
      for (size_t i = 0; i < type.fields.size(); ++i) {
        const Shape unseen{.name = shape.name, .spelling = shape.spelling};
        binding.children.push_back(BindValue(i < shape.items.size() ? shape.items[i] : unseen, type.fields[i].type, i));
      }
    } else if (DependsOnSpelling(type)) {
      if (!shape.doubt.empty()) Fail(kMisfit, "{}", shape.doubt);
      if (!shape.notice.empty()) file_.notes.push_back(shape.notice);
    }
    return binding;
  }

 private:
  void BindMembers(Binding& binding, const Shape& shape, const Type& type, bool top) {
    const std::vector<std::string> normal = NormalNames(shape);
    Claims claims(type.fields);
    std::vector<std::optional<size_t>> fields;
    for (size_t i = 0; i < shape.members.size(); ++i) {
      const Shape& member = shape.members[i];
      const bool ignored = top && IsIgnored(member, normal[i], options_);
      fields.push_back(ignored ? Binding::kIgnored
                               : claims.Exactly(member.column.empty() ? member.name : member.column));
    }
    for (size_t i = 0; i < shape.members.size(); ++i) {
      const Shape& member = shape.members[i];
      if (!fields[i] && member.name.empty() && member.IsEmpty()) fields[i] = Binding::kMustBeBlank;
      if (!fields[i]) fields[i] = claims.Normalised(normal[i]);
      if (!fields[i]) FailUnknown(member.name.empty() ? normal[i] : member.name, type, top);
      const Binding unstored{member.name, *fields[i]};
      binding.children.push_back(unstored.IsStored() ? BindValue(member, type.fields[*fields[i]].type, *fields[i])
                                                     : unstored);
      binding.by_name.emplace(member.name, i);
    }
    for (size_t i = 0; i < type.fields.size(); ++i) {
      const Field& field = type.fields[i];
      if (claims.IsClaimed(i)) continue;
      binding.absent.push_back(i);
      if (top && field.required && !field.write_default) {
        Fail(kMisfit, "the table requires column {}, which the file lacks", Quoted(field.name));
      }
    }
  }

  SurveyedFile& file_;
  const LoadOptions& options_;
};

}  // namespace

Binding Bind(SurveyedFile& file, const Type& row, const LoadOptions& options) {
  return Binder(file, options).BindValue(file.rows, row, 0, true);
}

const Field* FindField(const Type& object, std::string_view name) {
  auto found = std::ranges::find(object.fields, name, &Field::name);
  if (found == object.fields.end()) {
    found = std::ranges::find(object.fields, SnakeCase(name), [](const Field& field) { return SnakeCase(field.name); });
  }
  return found == object.fields.end() ? nullptr : &*found;
}

}  // namespace firn::ingest

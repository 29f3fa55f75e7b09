#include "iceberg/codec/avro/schema.h"

#include <algorithm>
#include <array>
#include <map>

#include "platform/base/error.h"
#include "platform/base/json.h"

namespace firn::iceberg::avro {
namespace {

constexpr int kMaxDepth = 200;
// A few references to named types can stand for a huge schema, so the limit is on the expanded form.
constexpr size_t kMaxExpandedBytes = 64 << 20;
// Each of these costs time in every row but no input.
constexpr size_t kMaxEmptyFields = 256;

// In the order of Kind.
constexpr std::array<std::string_view, 8> kPrimitives = {"null",  "boolean", "int",   "long",
                                                         "float", "double",  "bytes", "string"};

std::optional<Kind> PlainValues(const Node& item) {
  const auto is = [](const Node& node, Kind kind) { return node.kind == kind && !node.IsOptional(); };
  if (!is(item, Kind::kRecord) || item.children.size() != 2 || !is(item.children[0], Kind::kInt)) return std::nullopt;
  const Node& value = item.children[1];
  return is(value, Kind::kLong) || is(value, Kind::kBytes) ? std::optional(value.kind) : std::nullopt;
}

class SchemaParser {
 public:
  Node Parse(const Json& json, std::string_view space, int depth) {
    if (depth > kMaxDepth) Fail(Code::kCorrupt, "it is recursive, or nests more than {} levels deep", kMaxDepth);
    Spend(sizeof(Node));
    if (json.IsString()) return ParseName(json.As<std::string_view>(), space, depth);
    if (json.IsArray()) return ParseUnion(json, space, depth);
    if (!json.At("type").IsString()) return Parse(json.At("type"), space, depth + 1);
    Node node = ParseObject(json, space, depth);
    if (const auto logical_type = json.Optional<std::string_view>("logicalType")) Annotate(node, *logical_type, json);
    return node;
  }

 private:
  struct Definition {
    Json json;
    std::string_view space;
  };

  void Spend(size_t bytes) {
    spent_bytes_ += bytes;
    if (spent_bytes_ > kMaxExpandedBytes) Fail(Code::kCorrupt, "it expands past {} bytes", kMaxExpandedBytes);
  }

  std::string FullName(std::string_view name, std::string_view space) {
    Spend(name.size() + space.size());
    return space.empty() || name.find('.') != std::string_view::npos ? std::string(name)
                                                                     : fmt::format("{}.{}", space, name);
  }

  // Returns the namespace of what the type contains.
  std::string_view Define(const Json& json, std::string_view outer_space) {
    const auto name = json.GetOr<std::string_view>("name");
    const size_t dot = name.rfind('.');
    const auto space = dot != std::string_view::npos ? name.substr(0, dot) : json.GetOr("namespace", outer_space);
    named_.insert_or_assign(FullName(name, space), Definition{json, outer_space});
    return space;
  }

  Node ParseName(std::string_view name, std::string_view space, int depth) {
    const auto* primitive = std::ranges::find(kPrimitives, name);
    if (primitive != kPrimitives.end()) {
      return {.kind = static_cast<Kind>(primitive - kPrimitives.begin()), .takes_bytes = name != "null"};
    }
    auto found = named_.find(FullName(name, space));
    if (found == named_.end()) found = named_.find(name);
    if (found == named_.end()) Fail(Code::kCorrupt, "the type {} is not defined", Excerpt(name));
    const Definition definition = found->second;
    return Parse(definition.json, definition.space, depth + 1);
  }

  Node ParseUnion(const Json& json, std::string_view space, int depth) {
    Node node{.kind = Kind::kUnion};
    for (const Json& branch : json.Items()) {
      node.children.push_back(Parse(branch, space, depth + 1));
      const Node& added = node.children.back();
      if (added.kind == Kind::kUnion || added.IsOptional()) branch.Reject("is a union inside a union");
    }
    const auto null = std::ranges::find(node.children, Kind::kNull, &Node::kind);
    if (node.children.size() != 2 || null == node.children.end()) return node;
    const bool null_first = null == node.children.begin();
    Node optional = std::move(node.children[null_first ? 1 : 0]);
    optional.null_branch = null_first ? 0 : 1;
    optional.takes_bytes = true;
    return optional;
  }

  Node ParseObject(const Json& json, std::string_view space, int depth) {
    const auto type = json.Get<std::string_view>("type");
    if (type == "record" || type == "error") return ParseRecord(json, Define(json, space), depth);
    Node node;
    if (type == "array") {
      node.kind = Kind::kArray;
      Adopt(node, Parse(json.At("items"), space, depth + 1), "element", json.GetOr("element-id", kNoId));
      node.plain_values = PlainValues(node.children.front());
    } else if (type == "map") {
      node.kind = Kind::kMap;
      Adopt(node, {.kind = Kind::kString}, "key", json.GetOr("key-id", kNoId));
      Adopt(node, Parse(json.At("values"), space, depth + 1), "value", json.GetOr("value-id", kNoId));
    } else if (type == "fixed") {
      Define(json, space);
      const auto size = json.Get<int32_t>("size");
      if (size < 0) json.At("size").Reject("is negative");
      node = {.kind = Kind::kFixed, .takes_bytes = size > 0, .size = static_cast<size_t>(size)};
    } else if (type == "enum") {
      Define(json, space);
      node.kind = Kind::kEnum;
    } else {
      node = ParseName(type, space, depth);
    }
    return node;
  }

  Node ParseRecord(const Json& json, std::string_view space, int depth) {
    Node record{.kind = Kind::kRecord};
    for (const Json& field : json.At("fields").Items()) {
      const auto name = field.GetOr("iceberg-field-name", field.Get<std::string_view>("name"));
      Adopt(record, Parse(field.At("type"), space, depth + 1), name, field.GetOr("field-id", kNoId));
    }
    record.takes_bytes = std::ranges::any_of(record.children, &Node::takes_bytes);
    return record;
  }

  void Adopt(Node& parent, Node child, std::string_view name, int32_t id) {
    if (!child.takes_bytes && ++empty_fields_ > kMaxEmptyFields) {
      Fail(Code::kCorrupt, "it has more than {} fields that take no bytes", kMaxEmptyFields);
    }
    Spend(name.size());
    child.name = name;
    child.id = id;
    parent.children.push_back(std::move(child));
  }

  void Annotate(Node& node, std::string_view logical_type, const Json& json) {
    Spend(logical_type.size());
    node.logical_type = logical_type;
    node.precision = json.GetOr<int32_t>("precision");
    node.scale = json.GetOr<int32_t>("scale");
    // Some writers quote it.
    const std::optional<Json> utc = json.Find("adjust-to-utc");
    node.adjusts_to_utc = utc && (utc->IsString() ? utc->As<std::string_view>() == "true" : utc->As<bool>());
  }

  std::map<std::string, Definition, std::less<>> named_;
  size_t spent_bytes_ = 0;
  size_t empty_fields_ = 0;
};

}  // namespace

const Node* Node::Find(int32_t child_id) const {
  const auto found = std::ranges::find(children, child_id, &Node::id);
  return found != children.end() ? &*found : nullptr;
}

void Node::RequireFields(std::initializer_list<int32_t> ids) const {
  if (kind != Kind::kRecord) Reject("is not a record");
  for (const int32_t wanted : ids) {
    const auto count = std::ranges::count(children, wanted, &Node::id);
    if (count != 1) Reject(fmt::format("has {} field with the id {}", count == 0 ? "no" : "more than one", wanted));
  }
}

void Node::Reject(std::string_view complaint) const {
  Fail(Code::kCorrupt, "{} {}", name.empty() ? "the Avro row" : "the Avro field " + Excerpt(name), complaint);
}

Node ParseSchema(std::string_view json) {
  try {
    const JsonDocument document(json, 2 * kMaxDepth);
    return SchemaParser().Parse(document.root(), "", 0);
  } catch (const Error& error) {
    throw error.Within("bad Avro schema", Code::kCorrupt);
  }
}

}  // namespace firn::iceberg::avro

#include "sql/natives/json_queries.h"

#include <map>
#include <utility>

#include "platform/base/text.h"
#include "sql/natives/adapter.h"
#include "sql/natives/json_reader.h"
#include "sql/syntax/json_path.h"

namespace firn::sql::natives {
namespace {

using Text = std::string_view;
using Token = JsonReader::Token;
using Step = JsonPath::Step;

struct Node {
  Token token = Token::kNull;
  bool is_integer = false;
  std::string key;            // In its object.
  std::string json = "null";  // Of a scalar.
  std::vector<Node> children;

  bool IsContainer() const { return token == Token::kObject || token == Token::kArray; }
};
using Items = std::vector<const Node*>;

// Of equal keys, the first keeps its place and gets the last value.
Node ReadNode(JsonReader& reader) {
  Node node{.token = reader.token(), .is_integer = reader.AtInteger()};
  if (!node.IsContainer()) node.json = reader.Print(JsonReader::Keys::kAsWritten);
  while (node.token == Token::kArray && reader.NextItem()) node.children.push_back(ReadNode(reader));
  std::map<std::string, size_t> places;
  while (node.token == Token::kObject && reader.NextItem()) {
    const auto [place, is_new] = places.emplace(reader.Text(), node.children.size());
    if (is_new) node.children.emplace_back();
    if (reader.NextItem()) node.children[place->second] = ReadNode(reader);
    node.children[place->second].key = place->first;
  }
  return node;
}

void Print(const Node& node, std::string& json) {
  const bool is_object = node.token == Token::kObject;
  json += !node.IsContainer() ? Text(node.json) : is_object ? Text("{") : Text("[");
  for (const Node& child : node.children) {
    if (&child != node.children.data()) json += ',';
    if (is_object) json.append(JsonString(child.key)).append(":");
    Print(child, json);
  }
  if (node.IsContainer()) json += is_object ? '}' : ']';
  CheckTextSize(json.size());
}

// Without quotes and escapes.
std::string TextOf(const Node& scalar) {
  JsonReader reader(scalar.json);
  reader.Next();
  return reader.Text();
}

// These add what a step finds in a node, and say whether it fits as a strict path demands.
bool AddMembers(const Node& node, const Step& step, Items& found) {
  if (node.token != Token::kObject) return false;
  const size_t before = found.size();
  for (const Node& member : node.children) {
    if (step.kind == Step::Kind::kAllMembers || member.key == step.key) found.push_back(&member);
  }
  return step.kind == Step::Kind::kAllMembers || found.size() > before;
}

bool AddElements(const Node& node, const Step& step, Items& found) {
  // A lax path takes any other value for an array of one.
  const bool is_array = node.token == Token::kArray;
  const Node* elements = is_array ? node.children.data() : &node;
  const size_t count = is_array ? node.children.size() : 1;
  if (step.kind == Step::Kind::kAllElements) {
    for (size_t i = 0; i < count; ++i) found.push_back(elements + i);
    return is_array;
  }
  const size_t index = step.kind == Step::Kind::kElement ? step.index : count - 1;
  if (index < count) found.push_back(elements + index);
  return is_array && index < count;
}

void AddDescendants(const Node& node, const Step& step, Items& found) {
  AddMembers(node, step, found);
  for (const Node& child : node.children) AddDescendants(child, step, found);
}

bool AddStep(const Node& node, const Step& step, Items& found) {
  if (step.kind == Step::Kind::kDescendants) {
    AddDescendants(node, step, found);
    return true;
  }
  if (step.kind != Step::Kind::kMember && step.kind != Step::Kind::kAllMembers) return AddElements(node, step, found);
  if (node.token != Token::kArray) return AddMembers(node, step, found);
  for (const Node& element : node.children) AddMembers(element, step, found);
  return false;
}

// The result lasts until the next call.
const JsonPath& Parsed(Text path) {
  thread_local std::string last_text = "lax $";
  thread_local JsonPath last;
  if (path != last_text) {
    last = JsonPath::Parse(path, {});
    last_text = path;
  }
  return last;
}

// Reads the text into `root`, to which the items then point. As in Trino, an empty text is null, and what follows the
// first value is ignored.
std::optional<Items> Find(Text json, Text path_text, Node& root) {
  const JsonPath& path = Parsed(path_text);
  JsonReader reader(json);
  if (reader.NextItem()) root = ReadNode(reader);
  if (reader.failed()) return std::nullopt;
  Items items = {&root};
  for (const Step& step : path.steps) {
    for (const Node* item : std::exchange(items, {})) {
      if (!AddStep(*item, step, items) && path.strict) return std::nullopt;
    }
  }
  return items;
}

}  // namespace

std::optional<bool> JsonExists(Text json, Text path) {
  Node root;
  const std::optional<Items> items = Find(json, path, root);
  return items ? std::optional(!items->empty()) : std::nullopt;
}

std::optional<std::string> JsonQuery(Text json, Text path, Text wrapper, bool omits_quotes) {
  Node root;
  const Items items = Find(json, path, root).value_or(Items());
  if (items.empty() || (items.size() > 1 && wrapper == "none")) return std::nullopt;
  const Node& first = *items.front();
  if (omits_quotes && first.token == Token::kString) return TextOf(first);
  const bool wraps = wrapper == "unconditional" || (wrapper != "none" && (items.size() > 1 || !first.IsContainer()));
  std::string result;
  for (const Node* item : items) {
    if (!result.empty()) result += ',';
    Print(*item, result);
  }
  return wraps ? "[" + result + "]" : result;
}

std::vector<std::optional<std::string>> JsonValue(Text json, Text path) {
  Node root;
  const Items items = Find(json, path, root).value_or(Items());
  if (items.size() != 1 || items[0]->IsContainer() || items[0]->token == Token::kNull) return {};
  const Node& scalar = *items[0];
  if (scalar.is_integer && !ParseInteger(scalar.json)) return {};
  const size_t place = scalar.token == Token::kString   ? 0
                       : scalar.is_integer              ? 1
                       : scalar.token == Token::kNumber ? 2
                                                        : 3;
  std::vector<std::optional<std::string>> texts(place);
  texts.emplace_back(TextOf(scalar));
  return texts;
}

}  // namespace firn::sql::natives

#include "platform/aws/xml.h"

#include <algorithm>
#include <pugixml.hpp>

#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::aws {
namespace {

constexpr int kMaxDepth = 16;
constexpr ptrdiff_t kMaxTags = 200'000;  // Completing the largest upload takes 80,000.

XmlElement Convert(const pugi::xml_node& node, int depth) {
  if (depth > kMaxDepth) Fail(Code::kMalformedXml, "XML is nested deeper than {} levels", kMaxDepth);
  XmlElement element{.name = node.name()};
  for (const pugi::xml_node& child : node.children()) {
    if (child.type() == pugi::node_element) {
      element.children.push_back(Convert(child, depth + 1));
    } else {
      element.text += child.value();
    }
  }
  return element;
}

// The parser's strings end at NUL, and it lets large numbers wrap, so "a&#0;b" would silently name the object "a".
bool HasBadCharacter(std::string_view text) {
  constexpr uint32_t kLastCodePoint = 0x10FFFF;
  for (size_t at = text.find("&#"); at != std::string_view::npos; at = text.find("&#", at + 1)) {
    std::string_view digits = text.substr(at + 2, text.find_first_not_of("x0123456789abcdefABCDEF", at + 2) - at - 2);
    const int base = ConsumePrefix(digits, "x") ? 16 : 10;
    const uint32_t code_point = ParseInteger<uint32_t>(digits, base).value_or(0);
    if (code_point == 0 || code_point > kLastCodePoint) return true;
  }
  return text.find('\0') != std::string_view::npos;
}

}  // namespace

std::optional<std::string_view> XmlElement::Find(std::string_view child) const {
  const auto found = std::ranges::find(children, child, &XmlElement::name);
  if (found == children.end()) return std::nullopt;
  return found->text;
}

std::string_view XmlElement::Get(std::string_view child) const {
  if (const auto found = Find(child)) return *found;
  Fail(Code::kMalformedXml, "<{}> needs a <{}>", name, child);
}

XmlElement ParseXml(std::string_view text, std::string_view root) {
  if (std::ranges::count(text, '<') > kMaxTags) Fail(Code::kMalformedXml, "XML may have {} tags", kMaxTags);
  if (HasBadCharacter(text)) Fail(Code::kMalformedXml, "the XML has a NUL, or a reference to no character");
  pugi::xml_document document;
  // White space is kept because a key may consist of it.
  const unsigned options = pugi::parse_default | pugi::parse_ws_pcdata | pugi::parse_doctype;
  const auto result = document.load_buffer(text.data(), text.size(), options, pugi::encoding_utf8);
  if (!result) Fail(Code::kMalformedXml, "malformed XML at byte {}: {}", result.offset, result.description());
  for (const pugi::xml_node& node : document.children()) {
    if (node.type() == pugi::node_doctype) Fail(Code::kMalformedXml, "XML with a DOCTYPE is not accepted");
  }
  if (document.document_element().name() != root) Fail(Code::kMalformedXml, "the XML's root must be <{}>", root);
  return Convert(document.document_element(), 1);
}

XmlWriter::XmlWriter(std::string_view root, std::string_view xml_namespace)
    : text_("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"), open_{std::string(root)} {
  text_ += xml_namespace.empty() ? fmt::format("<{}>", root) : fmt::format("<{} xmlns=\"{}\">", root, xml_namespace);
}

XmlWriter& XmlWriter::Begin(std::string_view name) {
  text_.append("<").append(open_.emplace_back(name)).append(">");
  return *this;
}

XmlWriter& XmlWriter::End() {
  text_.append("</").append(open_.back()).append(">");
  open_.pop_back();
  return *this;
}

XmlWriter& XmlWriter::Text(std::string_view text) {
  while (!text.empty()) {
    const size_t length = Utf8SequenceLength(text);
    const auto first = static_cast<uint8_t>(text[0]);
    if (length == 0) {
      text_ += "\uFFFD";
    } else if (first == '&') {
      text_ += "&amp;";
    } else if (first == '<') {
      text_ += "&lt;";
    } else if (first == '>') {
      text_ += "&gt;";
    } else if (first < 0x20) {
      text_ += fmt::format("&#x{:X};", first);
    } else {
      text_ += text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return *this;
}

std::string XmlWriter::Finish() {
  while (!open_.empty()) End();
  return std::move(text_);
}

}  // namespace firn::aws

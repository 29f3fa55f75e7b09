#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace firn::aws {

struct XmlElement {
  std::string name;
  std::string text;
  std::vector<XmlElement> children;

  // The text of the first child of that name.
  std::optional<std::string_view> Find(std::string_view child) const;
  // Fails with kMalformedXml if there is none.
  std::string_view Get(std::string_view child) const;
};

// Fails with kMalformedXml unless the text is a shallow document with that root and no DOCTYPE.
XmlElement ParseXml(std::string_view text, std::string_view root);

class XmlWriter {
 public:
  explicit XmlWriter(std::string_view root, std::string_view xml_namespace = {});

  XmlWriter& Begin(std::string_view name);
  XmlWriter& End();
  XmlWriter& Text(std::string_view text);
  XmlWriter& Add(std::string_view name, std::string_view text) { return Begin(name).Text(text).End(); }

  template <std::integral T>
  XmlWriter& Add(std::string_view name, T value) {
    if constexpr (std::same_as<T, bool>) {
      return Add(name, value ? "true" : "false");
    } else {
      return Add(name, std::to_string(value));
    }
  }

  // Closes what is open, and leaves the writer spent.
  std::string Finish();

 private:
  std::string text_;
  std::vector<std::string> open_;
};

}  // namespace firn::aws

#include "catalog/storage/table_files.h"

#include <algorithm>
#include <array>

#include "catalog/warehouse.h"

namespace firn::catalog {
namespace {

class DraftFile final : public iceberg::OutputFile {
 public:
  explicit DraftFile(std::unique_ptr<objects::Draft> draft) : draft_(std::move(draft)) {}

  void Write(std::string_view bytes) override {
    TextSource source(bytes);
    draft_->Append(source);
  }

  void Close() override { draft_->Publish({.must_be_absent = true}); }

 private:
  std::unique_ptr<objects::Draft> draft_;
};

}  // namespace

objects::ObjectPath TableFiles::Confine(const std::string& location) const {
  if (!IsInWarehouse(table_.warehouse, location)) {
    Fail(Code::kAccessDenied, "{} is outside the warehouse of {}", Excerpt(location), table_.name.ToString());
  }
  return ParseLocation(location);
}

std::shared_ptr<const RandomAccess> TableFiles::Open(const std::string& location) {
  const std::optional<objects::Object> object = store_.Open(Confine(location));
  if (!object) Fail(Code::kNoSuchObject, "{} does not exist", location);
  return object->bytes;
}

std::unique_ptr<iceberg::OutputFile> TableFiles::Create(const std::string& location) {
  CheckWritable(table_);
  return std::make_unique<DraftFile>(store_.Create(Confine(location)));
}

void TableFiles::Discard(const std::string& location) { store_.Delete(Confine(location), {}); }

bool IsUnreadableFile(const Error& error) {
  constexpr std::array kCodes = {Code::kNoSuchObject, Code::kAccessDenied, Code::kCorrupt,
                                 Code::kInvalid,      Code::kKeyTooLong,   Code::kNotImplemented};
  return std::ranges::count(kCodes, error.code()) > 0;
}

}  // namespace firn::catalog

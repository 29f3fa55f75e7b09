#include "platform/objects/upload_text.h"

#include "platform/base/error.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"

namespace firn::objects {

std::string PrintUpload(const Upload& upload) {
  JsonWriter out;
  out.BeginObject().Member("bucket", upload.path.bucket).Member("key", upload.path.key);
  out.Member("initiated", EpochMillis(upload.initiated)).Member("headers", upload.headers);
  if (upload.checksum_algorithm) out.Member("algorithm", aws::AlgorithmName(*upload.checksum_algorithm));
  return out.Member("composite", upload.composite_checksum).EndObject().TakeText();
}

Upload ReadUpload(const std::string& id, std::string_view text) {
  const JsonDocument document(text);
  const Json json = document.root();
  Upload upload{.id = id,
                .path = {json.Get<std::string>("bucket"), json.Get<std::string>("key")},
                .initiated = FromEpochMillis(json.Get<int64_t>("initiated")),
                .headers = json.Get<StringMap>("headers"),
                .composite_checksum = json.Get<bool>("composite")};
  if (const auto name = json.Optional<std::string>("algorithm")) upload.checksum_algorithm = aws::ParseAlgorithm(*name);
  return upload;
}

void FailAsUnknownUpload(std::string_view id) {
  Fail(Code::kNoSuchUpload, "there is no open upload {} for this key", Excerpt(id));
}

}  // namespace firn::objects

#pragma once

#include <string_view>

#include "iceberg/model/table_metadata.h"

// Each target reads any bytes as one kind of file, and says whether they were accepted. A refusal other than the one
// that the reader promises escapes as an exception, which is a finding.
namespace firn::fuzz {

bool AvroData(std::string_view bytes);
bool Manifest(std::string_view bytes);
bool ManifestList(std::string_view bytes);
// The footer, and each blob as a deletion vector.
bool Puffin(std::string_view bytes);
// What a vector's checksum would keep a fuzzer from reaching.
bool Bitmap(std::string_view bytes);
bool TableMetadata(std::string_view bytes);

// The table whose manifests these are. Spec 0 is unpartitioned; spec 1 has an identity field of every type.
iceberg::TableMetadata TableOfEveryType(int format_version);

}  // namespace firn::fuzz

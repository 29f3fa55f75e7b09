#include "platform/objects/s3/upload_rows.h"

#include <algorithm>

#include "platform/objects/upload_text.h"

namespace firn::objects::upload_rows {

void Insert(db::Transaction& txn, const Stored& stored) {
  const Upload& upload = stored.upload;
  txn.Execute("INSERT INTO uploads VALUES ($1, $2, $3, $4, $5)",
              {upload.id, upload.path.bucket, upload.path.key, stored.stored_id, PrintUpload(upload)});
}

Stored Get(db::Transaction& txn, const ObjectPath& path, const std::string& id) {
  auto row = txn.QueryOne("SELECT details, stored_id FROM uploads WHERE id = $1 AND bucket = $2 AND key = $3",
                          {id, path.bucket, path.key});
  if (!row) FailAsUnknownUpload(id);
  return {ReadUpload(id, row->Text()), row->Text()};
}

std::vector<Upload> List(db::Transaction& txn, const std::string& bucket) {
  std::vector<Upload> uploads;
  for (db::Row& row : txn.Query("SELECT id, details FROM uploads WHERE bucket = $1 ORDER BY key, id", {bucket})) {
    const std::string id = row.Text();
    uploads.push_back(ReadUpload(id, row.Text()));
  }
  return uploads;
}

void Delete(db::Transaction& txn, const std::string& id) { txn.Execute("DELETE FROM uploads WHERE id = $1", {id}); }

void NoteChecksum(db::Transaction& txn, const Upload& upload, const PartClaim& part) {
  Get(txn, upload.path, upload.id);
  const aws::Checksum& checksum = part.checksum.value();
  txn.Execute(
      "INSERT INTO part_checksums VALUES ($1, $2, $3, $4, $5) "
      "ON CONFLICT (upload, number, etag) DO UPDATE SET algorithm = $4, checksum = $5",
      {upload.id, part.number, part.etag, aws::AlgorithmName(checksum.algorithm), checksum.ToString()});
}

void AddChecksums(db::Transaction& txn, const Upload& upload, std::vector<Part>& sorted) {
  for (db::Row& row :
       txn.Query("SELECT number, etag, algorithm, checksum FROM part_checksums WHERE upload = $1", {upload.id})) {
    const int64_t number = row.Integer();
    const auto part = std::ranges::lower_bound(sorted, number, {}, &Part::number);
    if (part == sorted.end() || part->number != number || part->info.etag != row.Text()) continue;
    const Algorithm algorithm = aws::ParseAlgorithm(row.Text());
    part->info.checksum = aws::Checksum::Parse(algorithm, row.Text());
  }
}

}  // namespace firn::objects::upload_rows

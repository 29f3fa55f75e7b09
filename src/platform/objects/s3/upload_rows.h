#pragma once

#include <map>

#include "platform/db/database.h"
#include "platform/objects/object.h"

// Clients' open uploads to a remote store. The store has their parts, but would not keep what else is known of them.
namespace firn::objects::upload_rows {

inline constexpr std::string_view kSchema = R"sql(
CREATE TABLE uploads (
  id TEXT PRIMARY KEY,
  bucket TEXT NOT NULL,
  key TEXT NOT NULL,
  stored_id TEXT NOT NULL,
  details TEXT NOT NULL
);
CREATE INDEX uploads_by_key ON uploads (bucket, key, id);

CREATE TABLE part_checksums (
  upload TEXT NOT NULL REFERENCES uploads ON DELETE CASCADE,
  number BIGINT NOT NULL,
  etag TEXT NOT NULL,
  algorithm TEXT NOT NULL,
  checksum TEXT NOT NULL,
  PRIMARY KEY (upload, number, etag)
);
)sql";

struct Stored {
  Upload upload;
  std::string stored_id;  // The store's own.
};

void Insert(db::Transaction& txn, const Stored& stored);
// Fails with kNoSuchUpload.
Stored Get(db::Transaction& txn, const ObjectPath& path, const std::string& id);
std::vector<Upload> List(db::Transaction& txn, const std::string& bucket);
void Delete(db::Transaction& txn, const std::string& id);

void NoteChecksum(db::Transaction& txn, const Upload& upload, const PartClaim& part);
void AddChecksums(db::Transaction& txn, const Upload& upload, std::vector<Part>& sorted);

}  // namespace firn::objects::upload_rows

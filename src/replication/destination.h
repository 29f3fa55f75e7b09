#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "iceberg/model/mirror.h"
#include "platform/base/error.h"
#include "platform/objects/object.h"
#include "replication/lineage.h"

// What a source and a destination say to each other. The source does all the reading and rewriting.
namespace firn::replication {

// Who the source is, and where it wants its replica.
struct Offer {
  catalog::TableArn source;
  catalog::TableName name;
  std::string lineage;
  History history;
  std::string retention;  // The snapshot settings that a new replica begins with, as JSON.
};

// What a replica has, so that only the rest is sent.
struct Holdings {
  std::optional<Position> position;  // Absent until it has taken a step from this source.
  std::set<iceberg::SnapshotId> snapshots;
  std::set<iceberg::SnapshotId> declined;
  std::map<std::string, iceberg::SnapshotId> statistics;
  std::optional<iceberg::SnapshotLogEntry> last_logged;
};

struct Replica {
  catalog::TableArn arn;
  std::string warehouse;
  int64_t revision = 0;
  std::optional<Holdings> holdings;  // Absent if the source knows them already.
};

// What a source shows with each file.
struct Ticket {
  catalog::TableArn replica;
  std::string lineage;
  int64_t promotions = 0;
};

// A file's origin is the ETag that it had where it was first written. Its copies carry that, even if rewritten, so a
// name that is used again for other content is noticed.
inline constexpr std::string_view kOriginHeader = "x-amz-meta-firn-origin";
inline std::string OriginOf(const objects::ObjectInfo& file) {
  const auto found = file.headers.find(kOriginHeader);
  return found == file.headers.end() ? file.etag : found->second;
}

struct StoredFile {
  int64_t size_bytes = 0;
  std::string origin;
};

// A file, or one part of it.
struct Parcel {
  std::string key;
  std::string origin;
  std::string upload_id;
  int32_t part = 0;  // Zero for a whole file.
  std::string crc;   // CRC64NVME, in hex, of the bytes that come with it.
};

struct OpenUpload {
  std::string id;
  std::map<int32_t, std::string> crcs;  // Of the parts that have arrived.
};

// One move of a replica, from the revision that the source saw.
struct Delivery {
  int64_t revision = 0;
  Position position;
  iceberg::MirrorStep step;
  std::vector<iceberg::SnapshotId> declined;    // The source cannot read them.
  std::vector<iceberg::SnapshotId> undeclined;  // They are in the step, or the source no longer has them.
};

// Thread-safe. Every call is safe to repeat.
class Destination {
 public:
  virtual ~Destination() = default;

  // Finds the replica, or creates it empty. `known` is what an earlier call or step gave.
  virtual Replica Open(const Offer& offer, const std::optional<Replica>& known) = 0;

  virtual std::vector<std::optional<StoredFile>> Look(const Ticket& ticket, const std::vector<std::string>& keys) = 0;
  virtual void Put(const Ticket& ticket, const Parcel& parcel, std::string_view bytes) = 0;
  // The upload that is open for this file, or else a new one.
  virtual OpenUpload Resume(const Ticket& ticket, const Parcel& file) = 0;
  // Joins the parts up to `file.part`, which must have that CRC together.
  virtual void Assemble(const Ticket& ticket, const Parcel& file) = 0;

  // Returns the replica's new revision.
  virtual int64_t Advance(const Offer& offer, const Ticket& ticket, const Delivery& delivery) = 0;
};

inline constexpr size_t kMaxKeysPerLook = 2000;

// What a failure means for a link. The numbers are stored.
enum class Trouble {
  kNone,
  kStale,    // The replica changed meanwhile.
  kPassing,  // An outage, which only delays.
  kRefused,  // Somebody has to mend it.
  kFenced,   // The replica was promoted.
};
inline constexpr Code kFencedCode = Code::kAlreadyOwned;

inline Trouble TroubleOf(Code code) {
  switch (code) {
    case Code::kConflict:
    case Code::kNoSuchUpload:
      return Trouble::kStale;
    case Code::kBusy:
    case Code::kTimeout:
    case Code::kIncompleteBody:
    case Code::kBadDigest:
    case Code::kOutcomeUnknown:
    case Code::kStorageFull:
    case Code::kInternal:
      return Trouble::kPassing;
    case kFencedCode:
      return Trouble::kFenced;
    default:
      return Trouble::kRefused;
  }
}

}  // namespace firn::replication

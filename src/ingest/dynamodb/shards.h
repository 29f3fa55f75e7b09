#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ingest/dynamodb/client.h"

namespace firn::ingest::dynamodb {

// Reads a stream's shards, each after its parent, and knows how far it has got. Wherever changes may have been lost it
// fails with Reload.
class Shards {
 public:
  // For a copy that is about to be made. What the closed shards hold is in that copy.
  Shards(const Client& client, std::string stream_arn, Instant now);
  Shards(const Client& client, const Json& position);

  const std::string& stream_arn() const { return stream_arn_; }
  std::string Position() const;

  // Takes one page of each shard that is due, and visits its records in order. Returns whether there were any.
  bool Poll(Instant now, const std::function<void(const Json& record)>& visit);
  // Whether every shard has been read past that time, as far as can be told.
  bool HasReached(Instant time) const;
  // After a time without polling, in which they may have grown.
  void DoubtEnds();

 private:
  struct Shard {
    std::string parent;
    std::string sequence;  // Of the last record that was visited.
    bool done = false;
    std::string iterator;
    bool is_closed = false;
    int empty_pages = 0;  // In a row.
    Instant last_record_at;
  };

  void List(bool skip_closed);
  bool IsDue(const Shard& shard) const;
  std::string NewIterator(const std::string& id, const Shard& shard) const;
  JsonDocument Fetch(const std::string& id, Shard& shard) const;
  bool Take(const Json& page, Shard& shard, const std::function<void(const Json&)>& visit);

  const Client& client_;
  std::string stream_arn_;
  Instant complete_at_;  // Every change before it has been read, or is in the copy.
  std::optional<Instant> listed_at_;
  std::map<std::string, Shard> shards_;
};

}  // namespace firn::ingest::dynamodb

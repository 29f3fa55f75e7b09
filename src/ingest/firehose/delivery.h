#pragma once

#include "ingest/firehose/outlets.h"
#include "ingest/firehose/stream_rows.h"
#include "platform/jobs/runner.h"

namespace firn::ingest::firehose {

// Assumes one of a stream's roles.
access::Caller AssumeRole(const Context& context, const Stream& stream, const std::string& role);

// Takes the oldest records from the stream's buffer. One transaction commits them to their tables, queues the bad ones
// for the error bucket, and deletes them all.
//
// Trouble with the role or a listed table fails it, unless it `gives_up`: then those records count as bad. After a
// failure the outlets are of no use.
void Deliver(const Context& context, const jobs::Attempt& attempt, const Stream& stream, const Destination& destination,
             Outlets& outlets, bool gives_up);

// Moves what is queued to the error bucket.
void SendRejects(const Context& context, const Stream& stream, const Destination& destination);

}  // namespace firn::ingest::firehose

#pragma once

#include <string_view>

#include "catalog/context.h"
#include "catalog/storage/bucket_resolver.h"

// Which grant stands for which action, where the caller could get at a table's raw files.
namespace firn::catalog::grants {

// S3 Tables has no action for describing a namespace. IAM is asked for CreateNamespace, but a grant must be ALTER.
inline constexpr std::string_view kUpdateNamespace = "s3tables:UpdateNamespace";

// For an action of S3 Tables, with Finder's arguments.
bool OpensAction(const Context& context, const access::Caller& caller, std::string_view action, const TableName& name,
                 const TableRecord* table);

// For a request to S3. `owner` is set in a warehouse bucket. In an ordinary one, grants serve only vended keys.
bool OpensObject(const Context& context, const access::Caller& caller, ObjectUse use, const TableRecord* owner);

// In the default catalog glue:GetTable alone would show where the metadata is. Whether this action must therefore
// come with the right to read the files, since a part of the table is hidden from somebody.
bool GuardsPointer(const Context& context, std::string_view action, const TableRecord& table);

}  // namespace firn::catalog::grants

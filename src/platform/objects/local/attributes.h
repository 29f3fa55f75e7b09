#pragma once

#include "platform/base/file.h"
#include "platform/objects/object.h"

// What S3 knows of an object beside its bytes is kept in an extended attribute, so that one rename publishes both.
namespace firn::objects {

// A part has an attribute of its own because the same file may become the object.
enum class Role { kObject, kPart };

// Fails with a reason if the folder's file system has no extended attributes.
void CheckAttributesWork(const File& folder);

void CheckHeadersFit(const StringMap& headers);
void WriteInfo(const File& file, Role role, const ObjectInfo& info);

// A file that was copied in without its attribute gets an ETag from its size and time.
ObjectInfo ReadInfo(const File& file, Role role);

}  // namespace firn::objects

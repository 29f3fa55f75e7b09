#pragma once

#include <string>
#include <string_view>

namespace firn {

// From now on errors do not spell out this machine's paths, because their messages may reach a server's clients.
void ConcealLocalPaths();

// How an error names a file. Once paths are concealed that is by a tag, which a line in the log ties to the path.
std::string MentionFile(std::string_view path);

}  // namespace firn

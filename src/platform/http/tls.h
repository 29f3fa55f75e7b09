#pragma once

#include <memory>
#include <string>

struct ssl_ctx_st;

namespace firn::http {

using TlsContext = std::shared_ptr<ssl_ctx_st>;

// For TLS 1.2 and later, from PEM files. Fails with the file and the reason.
TlsContext LoadTlsContext(const std::string& certificate_file, const std::string& key_file);

}  // namespace firn::http

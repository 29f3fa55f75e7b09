#include "platform/http/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <system_error>

#include "platform/base/error.h"

namespace firn::http {
namespace {

[[noreturn]] void FailToLoad(std::string_view what, const std::string& file) {
  const auto error = ERR_get_error();
  const char* reason = ERR_reason_error_string(error);
  Fail(Code::kInvalid, "cannot use {} as the TLS {}: {}", file, what,
       reason != nullptr ? reason : std::generic_category().message(ERR_GET_REASON(error)));
}

}  // namespace

TlsContext LoadTlsContext(const std::string& certificate_file, const std::string& key_file) {
  TlsContext context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  FIRN_CHECK(context != nullptr);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  // HTTP's own framing shows whether a message is whole.
  SSL_CTX_set_options(context.get(), SSL_OP_IGNORE_UNEXPECTED_EOF | SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_RELEASE_BUFFERS);
  // Without this an encrypted key would wait for a pass phrase on the terminal.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });
  if (SSL_CTX_use_certificate_chain_file(context.get(), certificate_file.c_str()) != 1) {
    FailToLoad("certificate", certificate_file);
  }
  if (SSL_CTX_use_PrivateKey_file(context.get(), key_file.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    FailToLoad("key", key_file);
  }
  return context;
}

}  // namespace firn::http

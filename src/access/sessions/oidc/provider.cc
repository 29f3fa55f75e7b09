#include "access/sessions/oidc/provider.h"

#include <fcntl.h>

#include "platform/base/file.h"
#include "platform/base/json.h"
#include "platform/base/log.h"
#include "platform/http/client.h"

namespace firn::access::oidc {
namespace {

constexpr size_t kMaxDocumentBytes = 256 << 10;
constexpr Millis kFreshFor = std::chrono::minutes(10);
constexpr Millis kUsableFor = std::chrono::hours(24);  // While the provider is down.
// Anyone can send a token that no known key fits, so they must neither flood the provider nor all wait for it.
constexpr int kMaxReadsPerMinute = 10;
constexpr Millis kMaxWaitForAnother = std::chrono::seconds(2);

std::string Download(const Url& url, const std::string& ca_bundle) {
  std::string body(kMaxDocumentBytes, '\0');
  const http::Reply reply = http::Client(url.origin, ca_bundle).Send({.method = "GET", .path = url.path}, {}, body);
  if (!reply.ok()) Fail(Code::kInvalid, "{}{} answered with status {}", url.origin, Excerpt(url.path), reply.status);
  body.resize(reply.placed_bytes);
  return body;
}

Url DiscoverKeys(const Settings& settings) {
  Url discovery = Url::Parse(settings.issuer);
  if (!discovery.path.ends_with('/')) discovery.path += '/';
  discovery.path += ".well-known/openid-configuration";
  const JsonDocument document(Download(discovery, settings.ca_bundle));
  if (const auto issuer = document.root().Get<std::string_view>("issuer"); issuer != settings.issuer) {
    Fail(Code::kInvalid, "its configuration names the issuer {}", Excerpt(issuer));
  }
  Url keys = Url::Parse(document.root().Get<std::string_view>("jwks_uri"));
  if (keys.origin != discovery.origin) {
    Fail(Code::kInvalid, "they are on another host, {}, which only keys=URL in the setting allows",
         Excerpt(keys.origin));
  }
  return keys;
}

}  // namespace

Provider::Provider(Settings settings, const Clock& clock) : settings_(std::move(settings)), clock_(clock) {
  if (settings_.keys.empty() || IsUrl(settings_.keys)) return;
  try {
    known_ = Known{ReadKeys(), clock_.Now()};
  } catch (const Error& error) {
    throw error.Within(fmt::format("oidc-providers: the keys in {}", settings_.keys), Code::kInvalid);
  }
}

bool Provider::Verifies(std::string_view algorithm, std::string_view key_id, std::string_view message,
                        std::string_view signature) {
  std::optional<KeySet> keys = KeysNoOlderThan(kFreshFor);
  if (keys && keys->Verifies(algorithm, key_id, message, signature)) return true;
  Refresh();  // The provider may have a new key.
  keys = KeysNoOlderThan(kUsableFor);
  if (keys) return keys->Verifies(algorithm, key_id, message, signature);
  const std::scoped_lock lock(mutex_);
  Fail(Code::kBusy, "cannot get the keys of {}: {}", settings_.issuer, trouble_);
}

std::optional<KeySet> Provider::KeysNoOlderThan(Millis age) {
  const std::scoped_lock lock(mutex_);
  if (!known_ || std::chrono::abs(clock_.Now() - known_->read_at) > age) return std::nullopt;
  return known_->keys;
}

void Provider::Refresh() {
  const std::unique_lock turn(reading_, kMaxWaitForAnother);
  if (!turn) return;
  const Instant now = clock_.Now();
  if (std::chrono::abs(now - window_start_) >= std::chrono::minutes(1)) {
    window_start_ = now;
    reads_in_window_ = 0;
  }
  if (reads_in_window_ == kMaxReadsPerMinute) return;
  ++reads_in_window_;
  try {
    KeySet keys = ReadKeys();
    const std::scoped_lock lock(mutex_);
    known_ = Known{std::move(keys), now};
  } catch (const Error& error) {
    Log(LogLevel::kWarning, "cannot get an OIDC provider's keys")
        .With("issuer", settings_.issuer)
        .With("error", error.what());
    const std::scoped_lock lock(mutex_);
    trouble_ = error.what();
  }
}

KeySet Provider::ReadKeys() const {
  if (settings_.keys.empty()) return KeySet::Parse(Download(DiscoverKeys(settings_), settings_.ca_bundle));
  if (IsUrl(settings_.keys)) return KeySet::Parse(Download(Url::Parse(settings_.keys), settings_.ca_bundle));
  FileSource file(File::Open(settings_.keys, O_RDONLY));
  return KeySet::Parse(ReadAll(file, kMaxDocumentBytes));
}

}  // namespace firn::access::oidc

#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "access/sessions/oidc/key_set.h"
#include "access/sessions/oidc/settings.h"
#include "platform/base/clock.h"

namespace firn::access::oidc {

// Keeps one provider's keys up to date. It reads only what its settings name, and other paths on the issuer's own host.
// Thread-safe.
class Provider {
 public:
  // Keys in a file are read at once, so that a wrong path stops the start.
  Provider(Settings settings, const Clock& clock);

  const Settings& settings() const { return settings_; }

  // As KeySet::Verifies. Fails with kBusy if it has no keys that are recent enough, and cannot get them.
  bool Verifies(std::string_view algorithm, std::string_view key_id, std::string_view message,
                std::string_view signature);

 private:
  struct Known {
    KeySet keys;
    Instant read_at;
  };

  std::optional<KeySet> KeysNoOlderThan(Millis age);
  void Refresh();
  KeySet ReadKeys() const;

  Settings settings_;
  const Clock& clock_;

  std::mutex mutex_;
  std::optional<Known> known_;
  std::string trouble_ = "it has not answered yet";

  std::timed_mutex reading_;  // Guards what follows.
  Instant window_start_;
  int reads_in_window_ = 0;
};

}  // namespace firn::access::oidc

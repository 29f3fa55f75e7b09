#pragma once

#include <functional>
#include <string>

#include "app/config.h"

namespace firn::app {

struct Addresses {
  std::string url;
  std::string console;  // With any one-time link. Empty if there is no console.
};

// Runs the server until SIGTERM or SIGINT, then drains it. `on_ready` is called once it answers.
// Call it before any other thread is started.
void Serve(const Config& config, const std::function<void(const Addresses&)>& on_ready);

}  // namespace firn::app

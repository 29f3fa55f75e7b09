#pragma once

#include <functional>
#include <string>

#include "app/config.h"

namespace firn::app {

// Runs the server until SIGTERM or SIGINT, then drains it. `on_ready` gets its URL once it answers.
// Call it before any other thread is started.
void Serve(const Config& config, const std::function<void(const std::string& url)>& on_ready);

}  // namespace firn::app

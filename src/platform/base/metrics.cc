#include "platform/base/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <mutex>
#include <vector>

namespace firn {

struct Metrics::State {
  prometheus::Registry registry;
  std::mutex mutex;
  std::vector<std::pair<prometheus::Gauge*, std::function<double()>>> gauges;
};

Metrics::Metrics() : state_(std::make_unique<State>()) {}
Metrics::~Metrics() = default;

Metrics::Recorder Metrics::Counter(const std::string& name, const std::string& help) {
  auto& family = prometheus::BuildCounter().Name(name).Help(help).Register(state_->registry);
  return [&family](const Labels& labels, double amount) { family.Add(labels).Increment(amount); };
}

Metrics::Recorder Metrics::SecondsHistogram(const std::string& name, const std::string& help) {
  auto& family = prometheus::BuildHistogram().Name(name).Help(help).Register(state_->registry);
  const prometheus::Histogram::BucketBoundaries bounds = {0.0005, 0.002, 0.005, 0.02, 0.1, 0.5, 2, 10, 60};
  return [&family, bounds](const Labels& labels, double seconds) { family.Add(labels, bounds).Observe(seconds); };
}

void Metrics::Gauge(const std::string& name, const std::string& help, std::function<double()> read) {
  auto& family = prometheus::BuildGauge().Name(name).Help(help).Register(state_->registry);
  const std::scoped_lock lock(state_->mutex);
  state_->gauges.emplace_back(&family.Add({}), std::move(read));
}

std::string Metrics::Print() {
  const std::scoped_lock lock(state_->mutex);
  for (const auto& [gauge, read] : state_->gauges) gauge->Set(read());
  return prometheus::TextSerializer().Serialize(state_->registry.Collect());
}

}  // namespace firn

#include "platform/base/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <mutex>
#include <vector>

namespace firn {
namespace {

prometheus::MetricFamily Convert(const Metrics::Family& family) {
  const auto type = family.name.ends_with("_total") ? prometheus::MetricType::Counter : prometheus::MetricType::Gauge;
  prometheus::MetricFamily converted{.name = family.name, .help = family.help, .type = type};
  for (const auto& [labels, value] : family.samples) {
    prometheus::ClientMetric& metric = converted.metric.emplace_back();
    for (const auto& [name, text] : labels) metric.label.push_back({name, text});
    metric.counter.value = metric.gauge.value = value;
  }
  return converted;
}

}  // namespace

struct Metrics::State {
  prometheus::Registry registry;
  std::mutex mutex;
  std::vector<std::pair<prometheus::Gauge*, std::function<double()>>> gauges;
  std::vector<std::function<std::vector<Family>()>> collectors;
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

void Metrics::Collector(std::function<std::vector<Family>()> collect) {
  const std::scoped_lock lock(state_->mutex);
  state_->collectors.push_back(std::move(collect));
}

std::string Metrics::Print() {
  const std::scoped_lock lock(state_->mutex);
  for (const auto& [gauge, read] : state_->gauges) gauge->Set(read());
  std::vector<prometheus::MetricFamily> families = state_->registry.Collect();
  for (const auto& collect : state_->collectors) {
    for (const Family& family : collect()) {
      if (!family.samples.empty()) families.push_back(Convert(family));
    }
  }
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace firn

#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace firn {

// The figures on /metrics. Thread-safe. A recorder's label values must come from a small, fixed set, never from a
// request's text.
class Metrics {
 public:
  using Labels = std::map<std::string, std::string>;
  using Recorder = std::function<void(const Labels&, double)>;

  Metrics();
  ~Metrics();

  // Each returns a function that records into the new metric, valid while this object lives.
  Recorder Counter(const std::string& name, const std::string& help);
  Recorder SecondsHistogram(const std::string& name, const std::string& help);

  // `read` is called at each scrape.
  void Gauge(const std::string& name, const std::string& help, std::function<double()> read);

  struct Family {
    std::string name;  // A counter's ends in _total; any other is a gauge.
    std::string help;
    std::vector<std::pair<Labels, double>> samples;
  };

  // For figures that come and go. `collect` is called at each scrape, and must bound how many it gives.
  void Collector(std::function<std::vector<Family>()> collect);

  // Prometheus's text format.
  std::string Print();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace firn

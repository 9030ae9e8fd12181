#pragma once

#include "formats/common/reader.hpp"

namespace impact {

/// The `samples` and `stackFrames` that a Trace Event object can hold beside its events.
class TraceSamples {
 public:
  explicit TraceSamples(Builder& builder) : builder_(&builder) {}

  void value(JsonPath path, JsonValue value);
  void close(JsonPath path);

  [[nodiscard]] bool hasFrames() const { return !indices_.empty(); }
  /// From the first sample to the last.
  [[nodiscard]] Interval extent() const { return extent_; }
  /// Samples that have weights are weighed by them, if `mayCount`. Otherwise each holds until the next.
  Work build(std::int64_t origin, bool mayCount);

 private:
  struct Sample {
    std::optional<std::int64_t> time;
    std::optional<double> weight;
    std::string thread;
    std::string frame;
  };

  std::uint32_t indexOfFrame(std::string_view id);

  Builder* builder_;
  std::map<std::string, std::uint32_t, std::less<>> indices_;
  std::vector<std::uint32_t> parents_;
  std::vector<NameId> names_;
  Sample next_;
  std::map<std::string, std::vector<Sample>> threads_;
  bool weighed_ = true;
  double weight_ = 0;
  Interval extent_{INT64_MAX, INT64_MIN};
};

}  // namespace impact

/// A .cpuprofile, with a list of nodes or with the older tree.
#include "formats/common/numbers.hpp"
#include "formats/cpuprofile/cpu_profile.hpp"

namespace impact {
namespace {

class CpuProfileReader : public JsonFormat {
 public:
  explicit CpuProfileReader(Builder& builder) : profile_(builder) {}

  [[nodiscard]] bool recognised() const override { return recognised_; }

  void open(JsonPath path) override {
    recognised_ |= matches(path, {"nodes"}) || matches(path, {"head"});
    profile_.open(path);
  }
  void value(JsonPath path, JsonValue value) override {
    if (matches(path, {"startTime"})) time_.start = parseMicroseconds(value.text).value_or(0);
    if (matches(path, {"endTime"})) time_.end = parseMicroseconds(value.text).value_or(0);
    profile_.value(path, value);
  }
  void close(JsonPath path) override { profile_.close(path); }
  Work finish() override { return profile_.build("CPU profile", 0, time_.length()); }

 private:
  CpuProfile profile_;
  Interval time_;
  bool recognised_ = false;
};

}  // namespace

std::unique_ptr<JsonFormat> cpuProfileReader(Builder& builder) { return std::make_unique<CpuProfileReader>(builder); }

}  // namespace impact

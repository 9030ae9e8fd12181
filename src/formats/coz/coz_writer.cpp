/// Coz's JSON Lines.
#include <fmt/format.h>

#include "base/json_text.hpp"
#include "formats/writers.hpp"

namespace impact {
namespace {

void writeExperiment(std::string& out, std::string_view line, std::string_view point, const CozExperiment& pooled) {
  out += fmt::format(R"({{"type":"experiment","selected":{},"speedup":{},"duration":{:.0f},"selected_samples":0}})"
                     "\n",
                     jsonString(line), pooled.speedup, pooled.wrapped ? 0x1.fffffffffffffp63 : pooled.duration);
  if (pooled.latency) {
    out += fmt::format(R"({{"type":"latency-point","name":{0},"arrivals":{1},"departures":{1},"difference":{2}}})"
                       "\n",
                       jsonString(point), pooled.visits,
                       pooled.underWay / static_cast<double>(std::max<std::int64_t>(1, pooled.experiments)));
  } else {
    out += fmt::format(R"({{"type":"throughput-point","name":{},"delta":{}}})"
                       "\n",
                       jsonString(point), pooled.visits);
  }
}

}  // namespace

Work writeCoz(const Profile& profile, std::span<const CozRow> rows, std::string& out) {
  out += fmt::format(R"({{"type":"startup","time":{}}})"
                     "\n",
                     profile.conditions.epoch + profile.window.start);
  for (Pace pace; const CozRow& row : rows) {
    writeExperiment(out, row.line, row.point, row.experiment);
    if (pace.due()) co_yield {};
  }
  out += fmt::format(R"({{"type":"runtime","time":{}}})"
                     "\n",
                     profile.window.length());
}

}  // namespace impact

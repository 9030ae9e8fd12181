/// Coz profiles: JSON Lines, or the older `type<TAB>key=value…`.
#include "formats/common/numbers.hpp"
#include "formats/common/reader.hpp"

namespace impact {
namespace {

/// Coz subtracts its delays from an unsigned duration, which can pass zero.
constexpr double kWrapped = 0x1p63;

class CozReader : public LineReader, JsonHandler {
 public:
  using LineReader::LineReader;

 private:
  void value(JsonPath path, JsonValue value) override {
    if (path.size() == 1) fields_[path[0]] = value.text;
  }

  void line(std::string_view text) override {
    fields_.clear();
    if (!text.starts_with('{')) {
      readOldFields(text);
    } else if (JsonStream(*this).feed(text, true)) {
      fields_.clear();
    }
    const std::string& type = fields_["type"];
    bool understood = type == "startup" || type == "runtime" || type == "samples" || type == "shutdown";
    if (type == "throughput-point" || type == "progress-point" || type == "latency-point") {
      understood = addPoint(type == "latency-point");
    } else {
      experiment_.reset();
      if (type == "experiment") understood = beginExperiment();
    }
    if (!understood) builder().repaired("Lines skipped because they are not a whole record of Coz's");
  }

  void readOldFields(std::string_view text) {
    for (bool first = true; !text.empty(); first = false) {
      const std::string_view field = text.substr(0, text.find('\t'));
      text.remove_prefix(std::min(text.size(), field.size() + 1));
      const std::size_t equals = field.find('=');
      // A point has a `type` field too, which must not replace the record's.
      if (first) fields_.emplace("type", field);
      if (!first && equals != std::string_view::npos)
        fields_.emplace(field.substr(0, equals), field.substr(equals + 1));
    }
  }

  std::optional<double> number(const std::string& key) { return parseNumber(fields_[key]); }

  bool beginExperiment() {
    const std::optional<double> speedup = number("speedup");
    const std::optional<double> duration = number("duration");
    if (!speedup || !duration || *speedup < 0 || *speedup > 1 || fields_["selected"].empty()) return false;
    const bool wrapped = *duration < 0 || *duration >= kWrapped;
    experiment_ = CozExperiment{.line = builder().function(fields_["selected"]),
                                .speedup = *speedup,
                                .duration = wrapped ? 0 : *duration,
                                .wrapped = wrapped};
    return true;
  }

  bool addPoint(bool latency) {
    const std::optional<double> visits = number(latency ? "arrivals" : "delta");
    const std::optional<double> underWay = latency ? number("difference") : 0;
    if (!experiment_ || !visits || !underWay || *visits < 0 || *visits >= kWrapped || std::abs(*underWay) >= kWrapped)
      return false;
    const NameId point = builder().name(fields_["name"], NameKind::Label);
    std::vector<CozExperiment>& all = builder().profile.cozExperiments;
    const auto [entry, isNew] =
        pooled_.try_emplace({experiment_->line, point, latency, experiment_->speedup}, all.size());
    if (isNew && builder().admitEvent()) all.push_back({experiment_->line, point, latency, experiment_->speedup});
    if (builder().failure()) return true;
    CozExperiment& pooled = all[entry->second];
    ++pooled.experiments;
    pooled.duration += experiment_->duration;
    pooled.wrapped |= experiment_->wrapped;
    pooled.visits += *visits;
    pooled.underWay += *underWay;
    return true;
  }

  Work build() override {
    if (builder().profile.cozExperiments.empty()) {
      builder().profile.conditions.problems.emplace_back(
          "This Coz file has no curves, because no experiment in it reached a progress point.");
    }
    co_return;
  }

  std::map<std::string, std::string> fields_;
  std::optional<CozExperiment> experiment_;
  std::map<std::tuple<NameId, NameId, bool, double>, std::size_t> pooled_;
};

}  // namespace

std::unique_ptr<Reader> cozReader(Builder& builder) { return std::make_unique<CozReader>(builder); }

}  // namespace impact

#include "analysis/work/trials.hpp"

#include <numeric>

namespace impact {
namespace {

/// The large ones are close together, to show what holds once a page of rows is full. The small ones tell n from n log
/// n.
constexpr std::array kShares{1.0, 0.875, 0.75, 0.625, 0.5, 0.375, 0.25, 0.125, 0.0625};
/// Each kind is made twice, since one pause of the machine would be multiplied with the rest.
constexpr std::array kTimedTrials{Purpose::Time, Purpose::TimeWarm, Purpose::Time, Purpose::TimeWarm};
/// On a longer tape a pause is a small part, and once is enough.
constexpr double kLongTapeMs = 1000;

bool isByUser(const PlayedInput& input) {
  return input.kind == InputKind::Event || input.kind == InputKind::Start || input.kind == InputKind::Port;
}

}  // namespace

bool Playing::follows(const Playing& whole, std::size_t at) const {
  const PlayedInput& own = log.inputs()[at];
  const PlayedInput& full = whole.log.inputs()[at];
  // A run that overflows on all the data has no Msg to go by.
  return !own.crashed && (!isByUser(full) || full.crashed || full.message.empty() || own.message == full.message);
}

bool Trials::isFixed(std::size_t place) const {
  if (halves.empty()) return false;
  const Playing& whole = sizes.front();
  int lead = 0;
  for (std::size_t at = 0; at < whole.log.inputs().size(); ++at) {
    const PlayedInput& input = whole.log.inputs()[at];
    if (input.kind == InputKind::Start && !halves[place].follows(whole, at)) return true;
    if (isByUser(input) && !input.message.empty()) lead += halves[place].follows(whole, at) ? 1 : -1;
  }
  return lead < 0;
}

Trial Trials::next() {
  const std::size_t places = setup.places.size();
  const std::size_t halvesWanted = places > 1 ? places : 0;
  const std::size_t sizesWanted = places > 0 ? kShares.size() : 1;
  const auto done = static_cast<double>(sizes.size() + halves.size());
  Trial trial{Purpose::Count, std::vector<double>(places, 1),
              done / static_cast<double>(sizesWanted + halvesWanted + 1)};
  if (!sizes.empty() && halves.size() < halvesWanted) {
    trial.shares[halves.size()] = 0.5;
    current_ = &halves.emplace_back(Playing{trial.shares});
  } else if (sizes.size() < sizesWanted) {
    for (std::size_t place = 0; place < places; ++place) {
      if (!isFixed(place)) trial.shares[place] = kShares.at(sizes.size());
    }
    current_ = &sizes.emplace_back(Playing{trial.shares});
  } else {
    const bool isLong =
        timedTrials_ == kTimedTrials.size() / 2 && std::accumulate(times.begin(), times.end(), 0.0) > kLongTapeMs;
    trial.purpose =
        places == 0 || isLong || timedTrials_ == kTimedTrials.size() ? Purpose::None : kTimedTrials.at(timedTrials_++);
    timedInputs_ = 0;
    current_ = nullptr;
  }
  return trial;
}

void Trials::add(const PlayedInput& input, std::span<const double> counts, std::span<const double> depths,
                 double nodes) {
  if (current_ == nullptr) {
    std::vector<double>& least = kTimedTrials.at(timedTrials_ - 1) == Purpose::Time ? times : warmTimes;
    if (timedInputs_ == least.size()) least.push_back(input.ms);
    least[timedInputs_] = std::min(least[timedInputs_], input.ms);
    ++timedInputs_;
    return;
  }
  current_->log.add(input, counts);
  current_->nodes.push_back(nodes);
  std::vector<Playing::Depth>& own = current_->depths.emplace_back();
  for (; depths.size() >= 3; depths = depths.subspan(3))
    own.push_back({static_cast<std::int32_t>(depths[0]), depths[1], depths[2]});
}

}  // namespace impact

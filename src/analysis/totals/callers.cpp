#include "analysis/totals/callers.hpp"

#include "base/sort.hpp"

namespace impact {

CountedCallers countCallers(const Profile& profile, const FunctionTable& functions, NameId function,
                            std::span<const std::string> points) {
  CountedCallers counted;
  for (std::size_t i = 0; i < profile.sites.size(); ++i) {
    const Site& site = profile.sites[i];
    const std::int64_t calls = functions.of(static_cast<SiteId>(i)).calls;
    if (site.function == function && site.kind == SiteKind::Call && calls > 0)
      counted.callers.emplace_back(site.owner, calls);
  }
  std::int64_t most = counted.callers.empty() ? 0 : INT64_MAX;
  for (const Census& census : profile.censuses) {
    CountedCallers one{{}, census.point};
    std::int64_t total = 0;
    for (const CallCount& call : census.calls) {
      const auto caller = call.callee == profile.names[function].text ? profile.names.find(call.caller) : std::nullopt;
      if (caller) total += one.callers.emplace_back(*caller, std::llround(call.count)).second;
    }
    if (total <= most || (!points.empty() && std::ranges::count(points, census.point) == 0)) continue;
    most = total;
    counted = std::move(one);
  }
  sortStably(counted.callers, std::greater{}, &std::pair<NameId, std::int64_t>::second);
  return counted;
}

}  // namespace impact

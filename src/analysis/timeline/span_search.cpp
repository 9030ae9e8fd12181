#include "analysis/timeline/span_search.hpp"

namespace impact {

bool matchesQuery(std::string_view text, std::string_view query) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  return query.empty() || !std::ranges::search(text, query, {}, lower, lower).empty();
}

void SpanSearch::update(const Profile& profile, const std::string& query, Deadline& deadline) {
  constexpr std::size_t kSpansPerSlice = 50'000;
  if (query != query_ || profile.generation != generation_) {
    *this = {};
    query_ = query;
    generation_ = profile.generation;
  }
  if (!active()) return;
  while (matching_.size() < profile.names.size()) {
    matching_.push_back(matchesQuery(profile.text(static_cast<NameId>(matching_.size())), query_) ? 1 : 0);
  }
  for (nextEvent_ = std::max(nextEvent_, profile.events.firstIndex()); nextEvent_ < profile.events.endIndex();
       ++nextEvent_)
    count_ += profile.events[nextEvent_].kind == EventKind::Wait && matches(profile.events[nextEvent_].name) ? 1 : 0;
  seen_.resize(profile.realms.size());
  for (std::size_t realm = 0; realm < seen_.size(); ++realm) {
    const SpanStore& spans = profile.realms[realm].spans;
    seen_[realm].resize(spans.depth());
    for (std::size_t depth = 0; depth < spans.depth(); ++depth) {
      const std::span<const Span> row = spans.row(depth);
      for (std::size_t& seen = seen_[realm][depth]; seen < row.size();) {
        const std::span<const Span> slice = row.subspan(seen, std::min(kSpansPerSlice, row.size() - seen));
        count_ += std::ranges::count_if(slice, [&](const Span& span) { return matches(span.name()); });
        seen += slice.size();
        if (deadline.passed()) return;
      }
    }
  }
}

std::optional<SpanSearch::Match> SpanSearch::beside(const Profile& profile, std::optional<Match> from,
                                                    bool before) const {
  const auto keyOf = [](const Match& one) { return std::tuple(one.time.start, one.realm, one.depth); };
  const auto precedes = [&](const Match& a, const Match& b) {
    return before ? keyOf(b) < keyOf(a) : keyOf(a) < keyOf(b);
  };
  std::optional<Match> nearest;
  std::optional<Match> first;
  std::int64_t all = 0;
  std::int64_t passed = 0;
  const auto consider = [&](const Match& match) {
    ++all;
    if (!first || precedes(match, *first)) first = match;
    if (from && !precedes(*from, match)) {
      ++passed;
    } else if (!nearest || precedes(match, *nearest)) {
      nearest = match;
    }
  };
  for (std::size_t realm = 0; realm < profile.realms.size(); ++realm) {
    const SpanStore& spans = profile.realms[realm].spans;
    for (std::size_t depth = 0; depth < spans.depth(); ++depth) {
      for (const Span& span : spans.row(depth)) {
        if (matches(span.name())) consider({span.time(), realm, depth});
      }
    }
  }
  for (const Event& event : profile.events) {
    if (event.kind == EventKind::Wait && matches(event.name)) consider({{event.time, event.time}});
  }
  if (!nearest) std::tie(nearest, passed) = std::pair(first, 0);
  if (nearest) nearest->number = before ? all - passed : passed + 1;
  return nearest;
}

}  // namespace impact

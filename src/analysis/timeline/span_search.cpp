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

std::optional<SpanSearch::Match> SpanSearch::next(const Profile& profile, std::optional<Match> after) const {
  const std::optional<Match> found = firstAfter(profile, after);
  return found || !after ? found : firstAfter(profile, std::nullopt);
}

std::optional<SpanSearch::Match> SpanSearch::firstAfter(const Profile& profile, std::optional<Match> after) const {
  std::optional<Match> best;
  for (std::size_t realm = 0; realm < profile.realms.size(); ++realm) {
    const SpanStore& spans = profile.realms[realm].spans;
    for (std::size_t depth = 0; depth < spans.depth(); ++depth) {
      const bool passed = after && std::pair(realm, depth) <= std::pair(after->realm, after->depth);
      const Time from = after ? after->time.start + (passed ? 1 : 0) : 0;
      for (const Span& span : spans.rowFrom(depth, from)) {
        if (best && span.start() >= best->time.start) break;
        if (span.start() >= from && matches(span.name())) best = {span.time(), realm, depth};
      }
    }
  }
  return best;
}

}  // namespace impact

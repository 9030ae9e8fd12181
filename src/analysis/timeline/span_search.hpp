#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/deadline.hpp"
#include "profile/profile.hpp"

namespace impact {

/// Whether `text` holds `query`, ignoring the case of ASCII letters.
bool matchesQuery(std::string_view text, std::string_view query);

/// Finds the spans, and the waits such as requests, whose names hold a text.
class SpanSearch {
 public:
  struct Match {
    Interval time;
    /// An index into `Profile::realms`.
    std::size_t realm = 0;
    /// A wait has none.
    std::optional<std::size_t> depth;
    /// Its place among all matches, from 1.
    std::int64_t number = 0;
  };

  /// Goes on counting, or starts again if the query or the profile's generation has changed.
  void update(const Profile& profile, const std::string& query, Deadline& deadline);

  [[nodiscard]] bool active() const { return !query_.empty(); }
  [[nodiscard]] bool matches(NameId name) const {
    return indexOf(name) < matching_.size() && matching_[indexOf(name)] != 0;
  }
  [[nodiscard]] std::int64_t count() const { return count_; }

  /// The match that follows `from` by start, realm and depth, or that is before it. After the last comes the first.
  [[nodiscard]] std::optional<Match> beside(const Profile& profile, std::optional<Match> from, bool before) const;

 private:
  std::string query_;
  std::uint32_t generation_ = 0;
  std::vector<std::uint8_t> matching_;
  /// For each row of each realm, how many of its spans have been looked at.
  std::vector<std::vector<std::size_t>> seen_;
  std::int32_t nextEvent_ = 0;
  std::int64_t count_ = 0;
};

}  // namespace impact

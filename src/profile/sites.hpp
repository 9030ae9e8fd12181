#pragma once

#include <tuple>

#include "base/time.hpp"
#include "profile/names.hpp"

namespace impact {

enum class SiteId : std::uint32_t {};

constexpr std::size_t indexOf(SiteId id) { return static_cast<std::size_t>(id); }

/// A place in the code. A function is its definition's site and those of the lambdas that are written in it.
struct Site {
  NameId function = NameId::None;
  SiteKind kind = SiteKind::Definition;
  /// Its place among the function's sites of this kind, from 0.
  std::int32_t ordinal = 0;
  /// In the function's file, or 0 if that is not known.
  std::int32_t line = 0;
  /// The top-level definition that holds it, unless it is one.
  NameId owner = NameId::None;
  /// Whether its calls are only counted, and their time is the caller's.
  bool brief = false;

  using Identity = std::tuple<NameId, NameId, SiteKind, std::int32_t>;
  [[nodiscard]] Identity identity() const { return {function, owner, kind, ordinal}; }
};

/// How often one task entered a site.
struct SiteCalls {
  SiteId site{};
  std::uint32_t calls = 0;
};

/// How long a site was on top of the stack in one task, and how long on it at all.
struct SiteTime {
  SiteId site{};
  Time self = 0;
  Time total = 0;
};

}  // namespace impact

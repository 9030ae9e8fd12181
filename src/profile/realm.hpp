#pragma once

#include <string>

#include "profile/span_store.hpp"

namespace impact {

/// An index into `Profile::realms`.
enum class RealmId : std::uint32_t { Main = 0 };

constexpr std::size_t indexOf(RealmId id) { return static_cast<std::size_t>(id); }

/// One thread of one page, iframe, worker or process, with the spans that ran on it.
struct Realm {
  std::string name;
  RealmKind kind = RealmKind::Page;
  SpanStore spans;

  /// Whether its spans came from an opened or merged file, and so lie in no task.
  [[nodiscard]] bool isImported() const { return kind == RealmKind::Imported || kind == RealmKind::Merged; }
};

}  // namespace impact

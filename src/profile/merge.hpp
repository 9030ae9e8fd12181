#pragma once

#include <optional>
#include <string>

#include "profile/profile.hpp"

namespace impact {

/// Makes room before a profile's first moment.
void delay(Profile& profile, Time by);

/// Adds the spans of `other` as more realms, with its marks, intervals and counters, named after `title`.
///
/// With an `offset`, `other` begins that long after `profile` does. Without one, the two are placed by
/// wall time, or if one does not know that, begin together. Returns why they cannot be merged, or nothing.
std::optional<std::string> merge(Profile& profile, Profile other, const std::string& title, std::optional<Time> offset);

/// A profile and the files that are merged into it, kept apart so that each can be moved or taken out again.
struct MergeSet {
  struct Part {
    std::string title;
    Profile profile;
    std::optional<Time> offset;
  };

  Profile base;
  std::string title;
  std::vector<Part> parts;

  /// A file that is there already is only moved. Another of the same name gets a number.
  void add(Part part);
  /// Fills `whole`, or returns why that cannot be done.
  std::optional<std::string> build(Profile& whole) const;
};

}  // namespace impact

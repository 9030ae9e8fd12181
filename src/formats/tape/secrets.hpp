#pragma once

#include <set>
#include <span>
#include <string>

#include "protocol/tape.hpp"

namespace impact::tape {

struct Replaced {
  /// The password fields that held something.
  int fields = 0;
  int credentials = 0;
  /// What the credentials were found by.
  std::set<std::string> names;
};

/// Replaces what was typed into password fields, and each value whose name or shape is a credential's, wherever it is.
Replaced replaceSecrets(std::span<Taped> entries);

}  // namespace impact::tape

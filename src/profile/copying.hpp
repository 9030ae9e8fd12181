#pragma once

#include "base/deadline.hpp"
#include "profile/profile.hpp"

namespace impact {

/// Copies a profile a slice at a time, while that may grow. The copy is of how it stands in the last slice.
class Copying {
 public:
  /// Returns whether the copy is whole. It starts again if `source` has changed in any way but growing, or if
  /// `identity` says that it is another profile.
  bool advance(Profile& source, int identity, Deadline& deadline);
  [[nodiscard]] Profile take() { return std::move(copy_); }

 private:
  Profile copy_;
  std::pair<int, std::uint32_t> copied_;
  bool isWhole_ = false;
};

}  // namespace impact

#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace impact::tape {

/// A shorter secret is replaced only where it is named, or is all of a text.
inline constexpr std::size_t kLeastSpreadLength = 6;

/// Gives each secret one stand-in. None is worked out from its secret's letters, so none can be traced back.
class StandIns {
 public:
  /// Has the length of what was typed, and its kinds of letters, so that the app's checks come out the same. Texts that
  /// begin alike get stand-ins that do: "Hu" is "Xx", "Hu7" is "Xx0", and then "Hu8" is "Xx1".
  std::string ofTyped(std::string_view typed);
  /// Has the length of a token, and its dashes and dots.
  const std::string& ofCredential(std::string_view secret);
  /// From now on, a secret that is long enough to be no chance is replaced in any text.
  void spread(const std::string& secret, const std::string& standIn);
  [[nodiscard]] std::string replacedIn(std::string_view text) const;

 private:
  /// By what was typed before it, the letters that have followed, each with its stand-in.
  std::map<std::string, std::map<std::string, std::string>, std::less<>> following_;
  std::map<std::string, std::string, std::less<>> standIns_;
  /// The spread secrets and their stand-ins, by how they begin. The longest comes first.
  std::map<std::string, std::vector<std::pair<std::string, std::string>>, std::less<>> spread_;
};

}  // namespace impact::tape

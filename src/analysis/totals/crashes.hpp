/// The steps that threw.
#pragma once

#include <map>

#include "profile/profile.hpp"

namespace impact {

struct Crash {
  /// The Msg that was being handled or drawn.
  std::string message;
  std::string function;
  /// The error's class.
  std::string error;
  /// For a stack overflow, the functions in one turn of the recursion, from `function` on.
  std::vector<std::string> recursion;
  bool inDraw = false;
  std::int64_t count = 0;
};

/// Takes in the events that are new.
class Crashes {
 public:
  void update(const Profile& profile);

  /// The commonest first.
  [[nodiscard]] const std::vector<Crash>& all() const { return crashes_; }

 private:
  std::int32_t nextEvent_ = 0;
  std::map<Serial, Crash> bySerial_;
  std::vector<Crash> crashes_;
};

}  // namespace impact

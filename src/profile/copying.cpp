#include "profile/copying.hpp"

namespace impact {
namespace {

/// About a tenth of a millisecond of each.
constexpr std::int32_t kItemsAtOnce = 256;
constexpr std::size_t kSpansAtOnce = 8192;

bool catchUp(Profile& copy, const Profile& source) {
  copy.realms.resize(source.realms.size());
  for (std::size_t i = 0; i < source.realms.size(); ++i) {
    if (!copy.realms[i].spans.catchUp(source.realms[i].spans, kSpansAtOnce)) return false;
  }
  return copy.tasks.catchUp(source.tasks, kItemsAtOnce) && copy.steps.catchUp(source.steps, kItemsAtOnce) &&
         copy.events.catchUp(source.events, kItemsAtOnce) && copy.ownTime.catchUp(source.ownTime, kItemsAtOnce);
}

}  // namespace

bool Copying::advance(Profile& source, int identity, Deadline& deadline) {
  if (isWhole_) return true;
  if (const std::pair state(identity, source.generation); std::exchange(copied_, state) != state) copy_ = {};
  while (!catchUp(copy_, source)) {
    if (deadline.passed()) return false;
  }
  Profile whole = source.withoutRecords();
  whole.swapRecords(copy_);
  copy_ = std::move(whole);
  isWhole_ = true;
  return true;
}

}  // namespace impact

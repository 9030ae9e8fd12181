#include "profile/names.hpp"

namespace impact {

NameId Names::add(Name name) {
  if (names_.size() == kCapacity) return NameId::None;
  names_.push_back(std::move(name));
  return static_cast<NameId>(names_.size() - 1);
}

std::optional<NameId> Names::find(std::string_view text) const {
  const auto preference = [](const Name& name) {
    if (name.isFunction()) return 3;
    return name.kind == NameKind::Message || name.kind == NameKind::Label ? 1 : 2;
  };
  std::optional<NameId> best;
  for (std::size_t i = 1; i < names_.size(); ++i) {
    if (names_[i].text != text) continue;
    if (!best || preference(names_[i]) > preference((*this)[*best])) best = static_cast<NameId>(i);
  }
  return best;
}

}  // namespace impact

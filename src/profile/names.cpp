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

Interner::Interner(Names& names) : names_(&names) {
  for (std::size_t i = 1; i < names.size(); ++i) {
    const Name& name = names[static_cast<NameId>(i)];
    ids_.at(static_cast<std::size_t>(name.kind)).emplace(name.text, static_cast<NameId>(i));
  }
}

NameId Interner::find(std::string_view text, NameKind kind) const {
  const auto& ids = ids_.at(static_cast<std::size_t>(kind));
  const auto known = ids.find(text);
  return known == ids.end() ? NameId::None : known->second;
}

NameId Interner::intern(std::string_view text, NameKind kind, NameId module) {
  if (const NameId known = find(text, kind); known != NameId::None) return known;
  return ids_.at(static_cast<std::size_t>(kind))[std::string(text)] = names_->add({std::string(text), kind, module});
}

}  // namespace impact

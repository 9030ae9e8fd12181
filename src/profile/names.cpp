#include "profile/names.hpp"

namespace impact {
namespace {

std::string identityOf(std::string_view text, NameKind kind, std::string_view origin) {
  return std::string(1, static_cast<char>(kind)).append(text).append(1, '\0').append(origin);
}

int preferenceOf(const Name& name) {
  if (name.isFunction()) return name.qualifier().empty() ? 6 : 5;
  if (name.kind == NameKind::Message || name.kind == NameKind::Label) return 0;
  if (name.kind == NameKind::Phase) return 1;
  return name.origin.empty() ? 3 : 2;
}

/// A Msg or a mark is never listed beside functions, modules, ports and phases, so it may share a text with them.
bool isListed(const Name& name) { return preferenceOf(name) > 0; }

}  // namespace

std::string_view Name::qualifier() const {
  if (kind == NameKind::Phase) return "phase";
  if (kind == NameKind::Kernel) return "kernel";
  if (kind == NameKind::Library && origin.empty()) return "package";
  return origin;
}

NameId Names::add(Name name) {
  if (names_.size() == kCapacity) return NameId::None;
  const auto id = static_cast<NameId>(names_.size());
  const Name& added = names_.emplace_back(std::move(name));
  const auto [entry, isFirst] = byText_.try_emplace(added.text, id);
  if (isFirst) return id;

  const NameId otherId = entry->second;
  const Name& other = (*this)[otherId];
  namesakes_.emplace(identityOf(other.text, other.kind, other.origin), otherId);
  namesakes_.emplace(identityOf(added.text, added.kind, added.origin), id);
  if (preferenceOf(added) > preferenceOf(other)) entry->second = id;
  if (isListed(added) && isListed(other)) {
    qualify(otherId);
    qualify(id);
  }
  return id;
}

/// A file is named without its folders, unless that label is taken.
void Names::qualify(NameId id) {
  const Name& name = (*this)[id];
  const std::string_view whole = name.qualifier();
  if (whole.empty() || labels_.contains(id)) return;
  const std::string_view brief = name.origin == name.source ? whole.substr(whole.find_last_of('/') + 1) : whole;
  for (const std::string_view qualifier : {brief, whole}) {
    labels_[id] = name.text + " (" + std::string(qualifier) + ")";
    if (byText_.try_emplace(labels_[id], id).second) return;
  }
}

NameId Names::intern(Name name) {
  const NameId known = exactly(name.text, name.kind, name.origin);
  return known != NameId::None ? known : add(std::move(name));
}

NameId Names::exactly(std::string_view text, NameKind kind, std::string_view origin) const {
  const auto best = byText_.find(text);
  if (best == byText_.end()) return NameId::None;
  const Name& name = (*this)[best->second];
  if (name.kind == kind && name.origin == origin && name.text == text) return best->second;
  const auto namesake = namesakes_.find(identityOf(text, kind, origin));
  return namesake == namesakes_.end() ? NameId::None : namesake->second;
}

std::optional<NameId> Names::find(std::string_view text) const {
  const auto best = byText_.find(text);
  return best == byText_.end() ? std::nullopt : std::optional(best->second);
}

const std::string& Names::label(NameId id) const {
  const auto qualified = labels_.find(id);
  return qualified == labels_.end() ? (*this)[id].text : qualified->second;
}

}  // namespace impact

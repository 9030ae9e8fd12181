#include "analysis/compare/matching.hpp"

#include <set>

namespace impact {
namespace {

enum class Detail : std::uint8_t { Bare, File, Line };

std::string keyOf(const Name& name, Detail detail) {
  std::string_view qualifier = detail == Detail::Bare ? "" : name.qualifier();
  if (detail == Detail::File && name.origin == name.source) {
    qualifier = qualifier.substr(0, qualifier.find_last_of(':'));
    qualifier.remove_prefix(qualifier.find_last_of('/') + 1);
  }
  return qualifier.empty() ? name.text : name.text + " (" + std::string(qualifier) + ")";
}

}  // namespace

std::array<std::vector<std::string>, 2> matchingKeys(const Names& before, const Names& after) {
  const std::array sides{&before, &after};
  std::set<std::string> ambiguous;
  for (const Names* names : sides) {
    std::set<std::string> seen;
    for (std::size_t i = 1; i < names->size(); ++i) {
      const Name& name = (*names)[static_cast<NameId>(i)];
      if (names->label(static_cast<NameId>(i)) == name.text) continue;
      ambiguous.insert(name.text);
      if (const auto [key, isNew] = seen.insert(keyOf(name, Detail::File)); !isNew) ambiguous.insert(*key);
    }
  }
  std::array<std::vector<std::string>, 2> keys;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    for (std::size_t i = 0; i < sides.at(side)->size(); ++i) {
      std::string& key = keys.at(side).emplace_back();
      for (const Detail detail : {Detail::Bare, Detail::File, Detail::Line}) {
        key = keyOf((*sides.at(side))[static_cast<NameId>(i)], detail);
        if (!ambiguous.contains(key)) break;
      }
    }
  }
  return keys;
}

}  // namespace impact

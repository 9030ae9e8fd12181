#pragma once

#include <ankerl/unordered_dense.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ring_layout.hpp"

namespace impact {

enum class NameId : std::uint32_t { None = 0 };

constexpr std::size_t indexOf(NameId id) { return static_cast<std::size_t>(id); }

struct Name {
  std::string text;
  NameKind kind = NameKind::Label;
  NameId module = NameId::None;
  /// `src/Main.elm:12`, if that is known.
  std::string source;

  /// Code that someone wrote, as opposed to a phase, a message or a label.
  [[nodiscard]] bool isFunction() const {
    return kind == NameKind::Function || kind == NameKind::Library || kind == NameKind::Kernel;
  }
};

/// Every name in a profile, once. The first is the empty name.
class Names {
 public:
  /// As many as a span can tell apart.
  static constexpr std::size_t kCapacity = std::size_t{1} << 23;

  Names() : names_(1) {}

  /// The caller adds each name only once.
  NameId add(Name name);

  void setSource(NameId id, std::string source) { names_[indexOf(id)].source = std::move(source); }

  /// A function of that name if there is one, otherwise a name of any kind.
  [[nodiscard]] std::optional<NameId> find(std::string_view text) const;

  /// `NameId::None` unless `raw` is the id of a name.
  [[nodiscard]] NameId checked(std::int64_t raw) const {
    return raw > 0 && std::cmp_less(raw, names_.size()) ? static_cast<NameId>(raw) : NameId::None;
  }

  [[nodiscard]] const Name& operator[](NameId id) const { return names_[indexOf(id)]; }
  [[nodiscard]] std::size_t size() const { return names_.size(); }

 private:
  std::vector<Name> names_;
};

/// Adds names that may come more than once.
class Interner {
 public:
  explicit Interner(Names& names);

  NameId intern(std::string_view text, NameKind kind, NameId module = NameId::None);
  /// `NameId::None` if there is no such name.
  [[nodiscard]] NameId find(std::string_view text, NameKind kind) const;

 private:
  struct Hash {
    using is_transparent = void;
    using is_avalanching = void;
    std::uint64_t operator()(std::string_view text) const {
      return ankerl::unordered_dense::hash<std::string_view>{}(text);
    }
  };

  Names* names_;
  std::array<ankerl::unordered_dense::map<std::string, NameId, Hash, std::equal_to<>>, kNameKindCount> ids_;
};

}  // namespace impact

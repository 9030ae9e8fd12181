#pragma once

#include <ankerl/unordered_dense.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/words.hpp"
#include "protocol/phases.hpp"
#include "protocol/ring.hpp"

namespace impact {

enum class NameId : std::uint32_t { None = 0 };

constexpr std::size_t indexOf(NameId id) { return static_cast<std::size_t>(id); }

/// A name is identified by its text, kind and origin together.
struct Name {
  std::string text;
  NameKind kind = NameKind::Label;
  NameId module = NameId::None;
  /// `src/Main.elm:12`, if that is known.
  std::string source;
  /// What tells it from others of its text: a package, or for an imported function its file and line.
  /// The app's own names have none.
  std::string origin;

  /// Code that someone wrote, as opposed to a phase, a message or a label.
  [[nodiscard]] bool isFunction() const {
    return kind == NameKind::Function || kind == NameKind::Library || kind == NameKind::Kernel;
  }
  [[nodiscard]] bool is(Phase phase) const { return kind == NameKind::Phase && text == wordOf(phase); }
  /// What goes in brackets after the text, when another name has that text too. Empty for the user's own names.
  [[nodiscard]] std::string_view qualifier() const;
};

/// Every name in a profile, once. The first is the empty name.
class Names {
 public:
  /// As many as a span can tell apart.
  static constexpr std::size_t kCapacity = std::size_t{1} << 23;

  Names() : names_(1) {}

  /// Gives the name the next id, even if an equal one is there.
  NameId add(Name name);
  /// Adds the name unless an equal one is there.
  NameId intern(Name name);
  /// `NameId::None` if there is no such name.
  [[nodiscard]] NameId exactly(std::string_view text, NameKind kind, std::string_view origin = {}) const;
  [[nodiscard]] NameId phase(Phase phase) const { return exactly(wordOf(phase), NameKind::Phase); }
  /// What a user means by a text or a label: a function before a port, a port before a phase, and the app's own first.
  [[nodiscard]] std::optional<NameId> find(std::string_view text) const;
  /// The text, qualified if it would be ambiguous: `handle (orders.js:10)`, `render (phase)`.
  [[nodiscard]] const std::string& label(NameId id) const;
  void setSource(NameId id, std::string source) { names_[indexOf(id)].source = std::move(source); }

  /// `NameId::None` unless `raw` is the id of a name.
  [[nodiscard]] NameId checked(std::int64_t raw) const {
    return raw > 0 && std::cmp_less(raw, names_.size()) ? static_cast<NameId>(raw) : NameId::None;
  }

  [[nodiscard]] const Name& operator[](NameId id) const { return names_[indexOf(id)]; }
  [[nodiscard]] std::size_t size() const { return names_.size(); }

 private:
  struct Hash {
    using is_transparent = void;
    using is_avalanching = void;
    std::uint64_t operator()(std::string_view text) const {
      return ankerl::unordered_dense::hash<std::string_view>{}(text);
    }
  };
  using Index = ankerl::unordered_dense::map<std::string, NameId, Hash, std::equal_to<>>;

  void qualify(NameId id);

  std::vector<Name> names_;
  /// The name that `find` gives for each text and label.
  Index byText_;
  /// By their whole identity, the names that share a text. Most share none, and need no second key.
  Index namesakes_;
  ankerl::unordered_dense::map<NameId, std::string> labels_;
};

}  // namespace impact

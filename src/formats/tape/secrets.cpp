#include "formats/tape/secrets.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "formats/tape/credentials.hpp"
#include "formats/tape/json_rewrite.hpp"
#include "formats/tape/stand_ins.hpp"

namespace impact::tape {
namespace {

/// A reply can hold JSON whose strings hold JSON again. Past this depth that is searched as plain text.
constexpr int kMaxEmbedding = 4;

/// These type nothing, and an app may act on them.
bool isControlKey(std::string_view key) {
  return std::ranges::any_of(std::array{"Enter", "NumpadEnter", "Tab", "Backspace", "Delete", "Escape", "Arrow", "Home",
                                        "End", "Page", "Shift", "Control", "Alt", "Meta", "CapsLock"},
                             [&](const char* start) { return key.starts_with(start); });
}

/// What a key event says of a letter that was typed into a password field becomes what it says of an x.
std::string keyStandIn(const JsonLeaf& leaf, std::string_view event) {
  if (leaf.kind == JsonLeaf::Kind::String && !leaf.text.empty() && !isControlKey(leaf.text)) {
    if (leaf.name == "key") return "x";
    if (leaf.name == "code") return "KeyX";
  }
  if (leaf.kind == JsonLeaf::Kind::String && leaf.name == "data") return std::string().append(leaf.text.size(), 'x');
  if (leaf.kind == JsonLeaf::Kind::Number &&
      (leaf.name == "keyCode" || leaf.name == "which" || leaf.name == "charCode")) {
    int code = 0;
    std::from_chars(leaf.text.data(), leaf.text.data() + leaf.text.size(), code);
    if (event == "keypress" && code >= ' ') return "120";
    if (code == ' ' || code >= '0') return "88";
  }
  return std::string(leaf.text);
}

bool mayBeJson(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  return start != std::string_view::npos && std::string_view("{[\"").find(text[start]) != std::string_view::npos;
}

std::string_view tellingNameOf(const JsonLeaf& leaf) {
  if (namesACredential(leaf.pairedName)) return leaf.pairedName;
  return namesContent(leaf.name) ? leaf.outerName : leaf.name;
}

/// Whether the part of a text that was replaced holds only letters.
bool differsInAWord(std::string_view text, std::string_view replaced) {
  text = {std::ranges::mismatch(text, replaced).in1, text.end()};
  for (; !text.empty() && replaced.ends_with(text.back()); replaced.remove_suffix(1)) text.remove_suffix(1);
  return std::ranges::all_of(text, [](unsigned char letter) { return std::isalpha(letter) != 0; });
}

/// A field that once held a password, as when that was typed into the wrong one, becomes a password field.
void markFieldsThatHeldAPassword(std::span<Taped> entries) {
  const auto forEachEdit = [&](const auto& use) {
    taped::Run* run = nullptr;
    for (Taped& entry : entries) {
      if (auto* next = std::get_if<taped::Run>(&entry)) run = next;
      const auto* edit = std::get_if<taped::Edit>(&entry);
      if (edit != nullptr && run != nullptr) use(*run, *edit, std::ranges::count(run->secretFields, edit->field) > 0);
    }
  };
  std::set<std::string> passwords;
  forEachEdit([&](const taped::Run& /*run*/, const taped::Edit& edit, bool isSecret) {
    if (isSecret && edit.value.size() >= kLeastSpreadLength) passwords.insert(edit.value);
  });
  forEachEdit([&](taped::Run& run, const taped::Edit& edit, bool isSecret) {
    if (!isSecret && passwords.contains(edit.value)) run.secretFields.push_back(edit.field);
  });
}

/// Goes over a tape's entries in order.
class Scrubber {
 public:
  /// Takes what is typed first, so that a password has that stand-in even where a reply has named it before.
  void learnTyped(std::span<const Taped> entries) {
    for (Taped entry : entries) replaceTyped(entry);
    // A text that was typed on is only a part of a password, and could be any word.
    for (auto text = typed_.begin(); text != typed_.end(); ++text) {
      const auto next = std::next(text);
      if (next == typed_.end() || !next->starts_with(*text)) standIns_.spread(*text, standIns_.ofTyped(*text));
    }
    isLearning_ = false;
  }

  void scrub(Taped& entry) {
    if (!replaceTyped(entry)) std::visit([&](auto& one) { scrubFields(one); }, entry);
  }

  [[nodiscard]] Replaced replaced() const {
    return {static_cast<int>(fields_.size()), static_cast<int>(credentials_.size()), names_};
  }

 private:
  [[nodiscard]] bool isSecret(int field) const { return std::ranges::count(secretFields_, field) > 0; }

  std::string typed(std::string_view text, int field) {
    if (text.empty()) return {};
    typed_.emplace(text);
    if (isLearning_) fields_.emplace(run_, field);
    latestTyped_ = text;
    return standIns_.ofTyped(text);
  }

  /// Returns whether the entry is about a password field.
  bool replaceTyped(Taped& entry) {
    if (const auto* run = std::get_if<taped::Run>(&entry)) {
      secretFields_ = run->secretFields;
      keyEvents_.clear();
      latestTyped_.clear();
      ++run_;
    } else if (const auto* event = std::get_if<taped::Event>(&entry); event != nullptr && isSecret(event->field)) {
      keyEvents_[event->host] = event->event;
    } else if (auto* edit = std::get_if<taped::Edit>(&entry)) {
      latestTyped_.clear();
      if (!isSecret(edit->field)) return false;
      edit->value = typed(edit->value, edit->field);
      return true;
    } else if (auto* read = std::get_if<taped::Read>(&entry)) {
      const auto keyEvent = keyEvents_.find(read->host);
      if (keyEvent == keyEvents_.end() && !isSecret(read->field)) return false;
      rewrite(read->fields, "", [&](const JsonLeaf& leaf) {
        if (keyEvent != keyEvents_.end()) return keyStandIn(leaf, keyEvent->second);
        if (leaf.kind == JsonLeaf::Kind::Number && leaf.name == "valueAsNumber") return std::string("0");
        const bool isValue = leaf.kind == JsonLeaf::Kind::String && leaf.name == "value";
        return isValue ? typed(leaf.text, read->field) : std::string(leaf.text);
      });
      return keyEvent == keyEvents_.end();
    }
    return false;
  }

  template <typename Entry>
  void scrubFields(Entry& entry) {
    if constexpr (requires { entry.id; }) entry.id = inText(entry.id);
    if constexpr (std::is_same_v<Entry, taped::Run>) entry.base = inText(entry.base);
    if constexpr (std::is_same_v<Entry, taped::Start>) inData(entry.flags, "");
    if constexpr (std::is_same_v<Entry, taped::Port>) inData(entry.value, entry.name);
    if constexpr (std::is_same_v<Entry, taped::Edit>) entry.value = inString("", entry.value, 0);
    if constexpr (std::is_same_v<Entry, taped::Url>) entry.href = inText(entry.href);
    if constexpr (std::is_same_v<Entry, taped::Reply>) entry.route = inRoute(entry.route);
    if constexpr (requires { entry.fields; }) inData(entry.fields, "");
    if constexpr (std::is_same_v<Entry, taped::Answer>) {
      entry.question = inText(entry.question);
      inData(entry.value, "");
    }
  }

  static void rewrite(TapeData& data, std::string_view name,
                      const std::function<std::string(const JsonLeaf&)>& change) {
    data.json = rewriteJson(data.json, name, change).value_or("");
  }

  void inData(TapeData& data, std::string_view name) {
    rewrite(data, name, [&](const JsonLeaf& leaf) { return inLeaf(leaf, 0); });
  }

  std::string inLeaf(const JsonLeaf& leaf, int embedding) {
    const std::string_view name = tellingNameOf(leaf);
    if (leaf.kind == JsonLeaf::Kind::String) return inString(name, leaf.text, embedding);
    if (leaf.kind == JsonLeaf::Kind::Number) {
      if (!isSecretNumber(name, leaf.text)) return std::string(leaf.text);
      credential(leaf.text, name);
      return std::string().append(leaf.text.size(), '1');
    }
    // A decoder asks for a key by name, so a mere word in a key must stay, even if it is someone's password too.
    const std::string key = inText(leaf.text);
    return differsInAWord(leaf.text, key) ? std::string(leaf.text) : key;
  }

  std::string inString(std::string_view name, std::string_view text, int embedding) {
    if (text.empty()) return {};
    if (text == latestTyped_) return standIns_.ofTyped(text);
    if (embedding < kMaxEmbedding && mayBeJson(text)) {
      bool hasChanged = false;
      const std::optional<std::string> json = rewriteJson(std::string(text), name, [&](const JsonLeaf& leaf) {
        std::string result = inLeaf(leaf, embedding + 1);
        hasChanged = hasChanged || result != leaf.text;
        return result;
      });
      if (json) return hasChanged ? *json : std::string(text);
    }
    const std::string_view secret = withoutScheme(text);
    if (secret.empty() || !isCredential(name, secret)) return inText(text);
    return std::string(text.substr(0, text.size() - secret.size())) + credential(secret, name);
  }

  std::string inText(std::string_view text) {
    std::string result;
    for (const auto& [value, name] : credentialsIn(text)) {
      const auto start = static_cast<std::size_t>(value.data() - text.data());
      result += standIns_.replacedIn(text.substr(0, start)) + credential(value, name);
      text.remove_prefix(start + value.size());
    }
    return result + standIns_.replacedIn(text);
  }

  /// A secret in a route may be written in the app's code, which will then ask for it and not for its stand-in. So the
  /// part that holds it becomes a star, which stands for any.
  std::string inRoute(std::string_view route) {
    std::string result;
    for (std::size_t start = 0, end = 0; start <= route.size(); start = end + 1) {
      end = std::min(route.find_first_of("/ ", start), route.size());
      const std::string_view part = route.substr(start, end - start);
      const bool hasPassword = part.find('@') != std::string_view::npos && part.find(':') < part.find('@');
      result.append(hasPassword || inText(part) != part ? "*" : part).append(route.substr(end, 1));
    }
    return result;
  }

  const std::string& credential(std::string_view secret, std::string_view name) {
    if (!typed_.contains(secret) && credentials_.emplace(secret).second) names_.emplace(name);
    return standIns_.ofCredential(secret);
  }

  StandIns standIns_;
  std::set<std::string, std::less<>> typed_;
  /// What a password field holds now, which the page may send back by a port, however short it is.
  std::string latestTyped_;
  std::set<std::string, std::less<>> credentials_;
  std::set<std::string> names_;
  std::set<std::pair<int, int>> fields_;

  bool isLearning_ = true;
  int run_ = 0;
  std::vector<std::int32_t> secretFields_;
  /// The types of this run's events that came while a password field had the focus, by host.
  std::map<int, std::string> keyEvents_;
};

}  // namespace

Replaced replaceSecrets(std::span<Taped> entries) {
  markFieldsThatHeldAPassword(entries);
  Scrubber scrubber;
  scrubber.learnTyped(entries);
  // A value may come without its name before it comes with it, so all are found before any is replaced.
  for (Taped entry : entries) scrubber.scrub(entry);
  for (Taped& entry : entries) scrubber.scrub(entry);
  return scrubber.replaced();
}

}  // namespace impact::tape

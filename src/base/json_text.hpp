/// Writes JSON.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

namespace impact {

/// A JSON string, with its quotes.
std::string jsonString(std::string_view text);

/// Builds a JSON text from the outside in. Inside an array, keys are left empty.
class JsonText {
 public:
  JsonText();
  ~JsonText();

  /// Ends its object or array when it goes.
  class [[nodiscard]] Scope {
   public:
    Scope(JsonText& json, bool isArray) : json_(&json), isArray_(isArray) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    JsonText* json_;
    bool isArray_;
  };

  Scope object(std::string_view key = {});
  Scope array(std::string_view key);
  void text(std::string_view key, std::string_view value);
  void texts(std::string_view key, std::span<const std::string> values);
  /// Null if there is none, or it is not finite.
  void number(std::string_view key, std::optional<double> value);
  template <std::integral Integer>
  void number(std::string_view key, Integer value) {
    number(key, std::optional(static_cast<double>(value)));
  }
  void null(std::string_view key) { number(key, std::nullopt); }
  void flag(std::string_view key, bool value);

  [[nodiscard]] std::string result() const;

 private:
  struct State;
  State& at(std::string_view key);
  std::unique_ptr<State> state_;
};

}  // namespace impact

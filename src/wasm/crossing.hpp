/// Carries the protocol's values between JavaScript and C++.
#pragma once

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <ranges>
#include <string>
#include <variant>

#include "base/words.hpp"

namespace impact {

template <typename Value>
emscripten::val toJs(const Value& value) {
  using emscripten::val;
  if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
    return val(value);
  } else if constexpr (Worded<Value>) {
    return val(std::string(wordOf(value)));
  } else if constexpr (std::ranges::range<Value>) {
    val list = val::array();
    for (const auto& item : value) list.call<void>("push", toJs<typename Value::value_type>(item));
    return list;
  } else if constexpr (requires { value.valueless_by_exception(); }) {
    return std::visit([](const auto& chosen) { return toJs(chosen); }, value);
  } else {
    val object = val::object();
    if constexpr (requires { Value::kType; }) object.set("type", val(Value::kType));
    Value::forEachField(value, [&](const char* key, const auto& field) { object.set(key, toJs(field)); });
    return object;
  }
}

/// An unknown word becomes the first of its enumeration.
template <typename Value>
Value fromJs(const emscripten::val& from) {
  Value value{};
  if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
    value = from.as<Value>();
  } else if constexpr (Worded<Value>) {
    value = fromWord<Value>(from.as<std::string>()).value_or(value);
  } else if constexpr (std::ranges::range<Value>) {
    const auto length = from["length"].as<unsigned>();
    for (unsigned i = 0; i < length; ++i) value.push_back(fromJs<typename Value::value_type>(from[i]));
  } else {
    Value::forEachField(value,
                        [&]<typename Field>(const char* key, Field& field) { field = fromJs<Field>(from[key]); });
  }
  return value;
}

/// A JavaScript value of one of the protocol's types, as a parameter or a result of a binding.
template <typename Value>
struct Js : emscripten::val {
  explicit Js(const emscripten::val& value) : val(value) {}
  explicit Js(const Value& value) : val(toJs(value)) {}
  [[nodiscard]] Value get() const { return fromJs<Value>(*this); }
};

/// Names a type of `js-bridge/protocol` in the engine's TypeScript declarations.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in brackets.
#define REGISTER_PROTOCOL_TYPE(module, Type) \
  emscripten::register_type<Js<Type>>("import(\"../../js-bridge/protocol/" #module ".ts\")." #Type)
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace impact

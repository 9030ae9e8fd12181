#include "base/json_text.hpp"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cmath>
#include <cstdint>

namespace impact {

struct JsonText::State {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer> writer{buffer};

  void string(std::string_view text) {
    writer.String(text.empty() ? "" : text.data(), static_cast<unsigned>(text.size()));
  }
};

JsonText::JsonText() : state_(std::make_unique<State>()) {}
JsonText::~JsonText() = default;

JsonText::Scope::~Scope() {
  if (isArray_) {
    json_->state_->writer.EndArray();
  } else {
    json_->state_->writer.EndObject();
  }
}

JsonText::State& JsonText::at(std::string_view key) {
  if (!key.empty()) state_->string(key);
  return *state_;
}

JsonText::Scope JsonText::object(std::string_view key) {
  at(key).writer.StartObject();
  return {*this, false};
}

JsonText::Scope JsonText::array(std::string_view key) {
  at(key).writer.StartArray();
  return {*this, true};
}

void JsonText::text(std::string_view key, std::string_view value) { at(key).string(value); }

void JsonText::texts(std::string_view key, std::span<const std::string> values) {
  const Scope list = array(key);
  for (const std::string& value : values) text({}, value);
}

void JsonText::number(std::string_view key, std::optional<double> value) {
  auto& writer = at(key).writer;
  if (!value || !std::isfinite(*value)) {
    writer.Null();
  } else if (std::abs(*value) < 0x1p53 && *value == std::floor(*value)) {
    writer.Int64(static_cast<std::int64_t>(*value));
  } else {
    writer.Double(*value);
  }
}

void JsonText::flag(std::string_view key, bool value) { at(key).writer.Bool(value); }

std::string JsonText::result() const { return {state_->buffer.GetString(), state_->buffer.GetSize()}; }

std::string jsonString(std::string_view text) {
  JsonText json;
  json.text({}, text);
  return json.result();
}

}  // namespace impact

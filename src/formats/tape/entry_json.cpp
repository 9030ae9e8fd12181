#include "formats/tape/entry_json.hpp"

#include <rapidjson/document.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include "base/words.hpp"

namespace impact::tape {
namespace {

using Json = rapidjson::Value;
using JsonWriter = rapidjson::Writer<rapidjson::StringBuffer>;

std::string_view textOf(const Json& value) { return {value.GetString(), value.GetStringLength()}; }

bool nestsTooDeep(const Json& root) {
  std::vector<std::pair<const Json*, std::size_t>> pending{{&root, 0}};
  while (!pending.empty()) {
    const auto [value, depth] = pending.back();
    pending.pop_back();
    if (depth > kMaxNesting) return true;
    if (value->IsArray()) {
      for (const Json& item : value->GetArray()) pending.emplace_back(&item, depth + 1);
    } else if (value->IsObject()) {
      for (const auto& member : value->GetObject()) pending.emplace_back(&member.value, depth + 1);
    }
  }
  return false;
}

/// Returns whether the JSON has the field's type.
template <typename Field>
bool readField(const Json& from, Field& field) {
  if constexpr (std::is_same_v<Field, TapeData>) {
    if (nestsTooDeep(from)) return false;
    rapidjson::StringBuffer buffer;
    JsonWriter writer(buffer);
    if (!from.Accept(writer)) return false;
    if (!from.IsNull()) field.json.assign(buffer.GetString(), buffer.GetSize());
  } else if constexpr (std::is_same_v<Field, std::string>) {
    if (!from.IsString()) return false;
    field = textOf(from);
  } else if constexpr (Worded<Field>) {
    const std::optional<Field> word = from.IsString() ? fromWord<Field>(textOf(from)) : std::nullopt;
    if (!word) return false;
    field = *word;
  } else if constexpr (std::is_arithmetic_v<Field>) {
    if (!(std::is_floating_point_v<Field> ? from.IsNumber() : from.Is<Field>())) return false;
    field = from.Get<Field>();
  } else {
    if (!from.IsArray()) return false;
    return std::ranges::all_of(from.GetArray(),
                               [&](const Json& item) { return readField(item, field.emplace_back()); });
  }
  return true;
}

template <std::size_t Case = 0>
ParsedEntry readCase(const Json& object, std::string_view type) {
  if constexpr (Case == std::variant_size_v<Taped>) {
    return {.fault = "its type is not one that a tape has"};
  } else {
    using Entry = std::variant_alternative_t<Case, Taped>;
    if (type != Entry::kType) return readCase<Case + 1>(object, type);
    Entry entry;
    const char* wrong = nullptr;
    Entry::forEachField(entry, [&](const char* key, auto& field) {
      const auto member = object.FindMember(key);
      if (member != object.MemberEnd() && !readField(member->value, field)) wrong = key;
    });
    if (wrong != nullptr) return {.fault = "its \"" + std::string(wrong) + "\" is not what belongs there"};
    return {std::move(entry)};
  }
}

template <typename Field>
void writeField(JsonWriter& writer, const Field& field) {
  if constexpr (std::is_same_v<Field, TapeData>) {
    const std::string_view json = field.json.empty() ? std::string_view("null") : field.json;
    writer.RawValue(json.data(), json.size(), rapidjson::kObjectType);
  } else if constexpr (std::is_same_v<Field, std::string>) {
    writer.String(field.data(), static_cast<unsigned>(field.size()));
  } else if constexpr (Worded<Field>) {
    writeField(writer, std::string(wordOf(field)));
  } else if constexpr (std::is_same_v<Field, bool>) {
    writer.Bool(field);
  } else if constexpr (std::is_integral_v<Field>) {
    writer.Int(field);
  } else if constexpr (std::is_floating_point_v<Field>) {
    writer.Double(field);
  } else {
    writer.StartArray();
    for (const auto& item : field) writeField(writer, item);
    writer.EndArray();
  }
}

}  // namespace

ParsedEntry parseEntry(std::string_view line) {
  constexpr unsigned kFlags =
      rapidjson::kParseIterativeFlag | rapidjson::kParseFullPrecisionFlag | rapidjson::kParseValidateEncodingFlag;
  rapidjson::Document document;
  // The parser would take a zero for the end of the text.
  if (line.find('\0') != std::string_view::npos || document.Parse<kFlags>(std::string(line).c_str()).HasParseError() ||
      !document.IsObject())
    return {.fault = "it is not a JSON object"};
  const auto type = document.FindMember("type");
  return readCase(document, type != document.MemberEnd() && type->value.IsString() ? textOf(type->value) : "");
}

std::string jsonOf(const Taped& entry, Fields fields) {
  rapidjson::StringBuffer buffer;
  JsonWriter writer(buffer);
  writer.StartObject();
  std::visit(
      [&]<typename Entry>(const Entry& one) {
        writer.Key("type");
        writer.String(Entry::kType);
        Entry::forEachField(one, [&]<typename Field>(const char* key, const Field& field) {
          if (fields == Fields::Needed && field == Field{}) return;
          writer.Key(key);
          writeField(writer, field);
        });
      },
      entry);
  writer.EndObject();
  return {buffer.GetString(), buffer.GetSize()};
}

}  // namespace impact::tape

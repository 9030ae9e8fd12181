/// The values of our own format, as bytes.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "formats/native/native_format.hpp"

namespace impact::native {

inline void appendFixed(std::string& out, std::uint64_t value, int bytes) {
  for (int i = 0; i < bytes; ++i, value >>= 8U) out += static_cast<char>(value & 255U);
}

inline std::uint64_t fixedAt(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;) value = (value << 8U) | static_cast<unsigned char>(bytes[i]);
  return value;
}

class ValueWriter {
 public:
  std::uint32_t version = kVersion;
  std::string bytes;

  template <typename Value>
  void number(Value value, std::int64_t most = INT64_MAX) {
    auto rest = static_cast<std::uint64_t>(std::clamp<std::int64_t>(static_cast<std::int64_t>(value), 0, most));
    for (; rest >= 128; rest >>= 7U) bytes += static_cast<char>((rest & 127U) | 128U);
    bytes += static_cast<char>(rest);
  }
  template <typename Value>
  void choice(Value value, int /*count*/) {
    number(value);
  }
  void name(NameId id) { number(id); }
  void site(SiteId id) { number(id); }
  void time(Time time) {
    const Time step = time - std::exchange(latest_, time);
    number(step >= 0 ? 2 * step : (-2 * step) - 1);
  }
  void real(double value) { appendFixed(bytes, std::bit_cast<std::uint64_t>(std::isfinite(value) ? value : 0), 8); }
  void text(std::string_view text) {
    number(text.size());
    bytes += text;
  }
  template <typename Items, typename Each>
  void list(const Items& items, Each each) {
    number(items.size());
    for (const auto& item : items) each(item);
  }

  /// Any of the protocol's values. A struct is written as a text of its fields, so that it can gain more.
  template <typename Value>
  void any(const Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
      text(value);
    } else if constexpr (std::is_same_v<Value, double>) {
      real(value);
    } else if constexpr (std::is_integral_v<Value>) {
      number(value);
    } else if constexpr (Worded<Value>) {
      text(wordOf(value));
    } else if constexpr (std::ranges::range<Value>) {
      list(value, [&](const typename Value::value_type& item) { any(item); });
    } else {
      ValueWriter fields;
      Value::forEachField(value, [&](const char* /*key*/, const auto& field) { fields.any(field); });
      text(fields.bytes);
    }
  }

 private:
  Time latest_ = 0;
};

/// After a value that cannot be right, all are 0.
class ValueReader {
 public:
  explicit ValueReader(const Profile& profile) : profile_(&profile) {}

  std::uint32_t version = kVersion;
  std::string_view rest;
  bool sound = true;

  bool require(bool condition) {
    if (!condition) std::tie(rest, sound) = std::pair(std::string_view(), false);
    return sound;
  }

  std::int64_t next(std::int64_t most) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; require(!rest.empty() && shift < 63); shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1).front());
      value |= std::uint64_t{byte & 127U} << shift;
      if (byte < 128) return require(std::cmp_less_equal(value, most)) ? static_cast<std::int64_t>(value) : 0;
    }
    return 0;
  }
  std::size_t count() { return static_cast<std::size_t>(next(std::ssize(rest))); }

  template <typename Value>
  void number(Value& value, std::int64_t most) {
    value = static_cast<Value>(next(most));
  }
  template <typename Value>
  void choice(Value& value, int count) {
    number(value, count - 1);
  }
  void name(NameId& id) { number(id, static_cast<std::int64_t>(profile_->names.size()) - 1); }
  void site(SiteId& id) {
    number(id, INT32_MAX);
    if (!require(indexOf(id) < profile_->sites.size())) id = {};
  }
  void time(Time& time) {
    const std::int64_t step = next(2 * kMaxTime);
    time = latest_ + (step % 2 == 0 ? step / 2 : -(step + 1) / 2);
    latest_ = time = require(kAllTime.contains(time)) ? time : 0;
  }
  void real(double& value) {
    value = std::bit_cast<double>(fixedAt(take(8)));
    if (!require(std::isfinite(value))) value = 0;
  }
  void text(std::string& text) { text = take(count()); }
  template <typename Items, typename Each>
  void list(Items& items, Each each) {
    for (std::size_t left = count(); left > 0 && sound; --left) each(items.emplace_back());
  }

  /// A struct's fields that the file lacks keep their defaults, and those that only the file has are passed over.
  template <typename Value>
  void any(Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
      text(value);
    } else if constexpr (std::is_same_v<Value, double>) {
      real(value);
    } else if constexpr (std::is_integral_v<Value>) {
      number(value, static_cast<std::int64_t>(std::numeric_limits<Value>::max()));
    } else if constexpr (Worded<Value>) {
      value = fromWord<Value>(take(count())).value_or(Value{});
    } else if constexpr (std::ranges::range<Value>) {
      for (std::size_t left = count(); left > 0 && sound; --left) {
        typename Value::value_type item{};
        any(item);
        value.push_back(std::move(item));
      }
    } else {
      ValueReader fields(*profile_);
      fields.rest = take(count());
      Value::forEachField(value, [&](const char* /*key*/, auto& field) {
        if (!fields.rest.empty()) fields.any(field);
      });
      require(fields.sound);
    }
  }

  std::string_view take(std::size_t bytes) {
    if (!require(bytes <= rest.size())) return {};
    return std::exchange(rest, rest.substr(bytes)).substr(0, bytes);
  }

 private:
  const Profile* profile_;
  Time latest_ = 0;
};

}  // namespace impact::native

#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include "protocol/ring.hpp"

namespace impact {

using Words = std::span<const std::int32_t>;

template <typename Record>
struct Decoded {
  Record fields;
  Words tail;
};

/// Steps through the records of one lane.
class RecordReader {
 public:
  explicit RecordReader(Words words) : words_(words) { check(); }

  [[nodiscard]] bool done() const { return words_.empty(); }
  /// Whether reading stopped at a record whose length cannot be right.
  [[nodiscard]] bool broken() const { return broken_; }
  [[nodiscard]] RecordType type() const { return static_cast<RecordType>(header() & kTypeMask); }

  /// The current record, if it is a whole one of this type.
  template <typename Record>
  [[nodiscard]] std::optional<Decoded<Record>> as() const {
    if (done() || type() != Record::kType || length() <= Record::kWords) return std::nullopt;
    Decoded<Record> decoded{{}, words_.subspan(1 + Record::kWords, length() - 1 - Record::kWords)};
    if constexpr (Record::kWords > 0) std::memcpy(&decoded.fields, &words_[1], sizeof(Record));
    return decoded;
  }

  void next() {
    words_ = words_.subspan(length());
    check();
  }

 private:
  static constexpr unsigned kTypeBits = 8;
  static constexpr std::uint32_t kTypeMask = (1U << kTypeBits) - 1;

  [[nodiscard]] std::uint32_t header() const { return static_cast<std::uint32_t>(words_.front()); }
  [[nodiscard]] std::size_t length() const { return header() >> kTypeBits; }

  void check() {
    if (done() || (length() > 0 && length() <= words_.size())) return;
    broken_ = true;
    words_ = {};
  }

  Words words_;
  bool broken_ = false;
};

}  // namespace impact

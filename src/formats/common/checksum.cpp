#include "formats/common/checksum.hpp"

#include <array>

namespace impact {
namespace {

constexpr auto kRemainders = [] {
  constexpr std::uint32_t kPolynomial = 0xedb88320;
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    std::uint32_t& value = table.at(byte) = byte;
    for (int bit = 0; bit < 8; ++bit) value = (value >> 1U) ^ ((value & 1U) * kPolynomial);
  }
  return table;
}();

}  // namespace

std::uint32_t checksum(std::string_view bytes, std::uint32_t ofEarlier) {
  std::uint32_t value = ~ofEarlier;
  for (const char byte : bytes) value = kRemainders[(value ^ static_cast<unsigned char>(byte)) & 255U] ^ (value >> 8U);
  return ~value;
}

}  // namespace impact

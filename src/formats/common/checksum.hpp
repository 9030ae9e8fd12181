#pragma once

#include <cstdint>
#include <string_view>

namespace impact {

/// The CRC-32 of zlib and PNG. With `ofEarlier`, of those earlier bytes and these together.
std::uint32_t checksum(std::string_view bytes, std::uint32_t ofEarlier = 0);

}  // namespace impact

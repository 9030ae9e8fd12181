/// Tells a credential by its name or by its shape.
#pragma once

#include <string_view>
#include <vector>

namespace impact::tape {

/// `authToken`, `x-api-key` and `PASSWORD` are such names. `tokenCount` and `author` are not.
bool namesACredential(std::string_view name);
/// Under such a name any value is one. Under its plural, only one that seems random.
bool isCredential(std::string_view name, std::string_view value);
/// A short number is a secret only under a few of those names, such as `pin`.
bool isSecretNumber(std::string_view name, std::string_view digits);
/// A field such as `value` or `id` says nothing of its own, and stands for its object.
bool namesContent(std::string_view name);
/// "abc" of "Bearer abc".
std::string_view withoutScheme(std::string_view value);
bool isWebToken(std::string_view value);

struct Credential {
  /// A part of the text that it was found in.
  std::string_view value;
  /// The name before it, or else what its shape is called.
  std::string_view name;
};

/// Those in a URL, in headers or in any other text, in order.
std::vector<Credential> credentialsIn(std::string_view text);

}  // namespace impact::tape

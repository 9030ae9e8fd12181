#include "formats/tape/credentials.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <string>

namespace impact::tape {
namespace {

using namespace std::string_view_literals;

/// A name is a credential's if its last word, or its last words run together, are one of these.
constexpr std::array kEndings{
    "password"sv,    "passwd"sv,    "pwd"sv,           "pass"sv,         "passphrase"sv,
    "passcode"sv,    "secret"sv,    "token"sv,         "jwt"sv,          "bearer"sv,
    "auth"sv,        "cookie"sv,    "authorization"sv, "credential"sv,   "credentials"sv,
    "csrf"sv,        "xsrf"sv,      "session"sv,       "sessionid"sv,    "sessid"sv,
    "sid"sv,         "apikey"sv,    "accesskey"sv,     "secretkey"sv,    "privatekey"sv,
    "sessionkey"sv,  "authkey"sv,   "licensekey"sv,    "signature"sv,    "sig"sv,
    "authcode"sv,    "otp"sv,       "pin"sv,           "cvv"sv,          "cvc"sv,
    "accesstoken"sv, "authtoken"sv, "csrftoken"sv,     "passwordhash"sv, "passwordconfirmation"sv,
    "phpsessid"sv,   "cardnumber"sv};
constexpr std::array kNumberEndings{"password"sv, "passcode"sv, "otp"sv, "pin"sv, "cvv"sv, "cvc"sv};
constexpr std::array kContentNames{"value"sv, "raw"sv,  "key"sv,    "id"sv,     "data"sv,
                                   "code"sv,  "hash"sv, "access"sv, "refresh"sv};
/// How the keys of well-known services begin.
constexpr std::array kKeyPrefixes{"sk_live_"sv, "sk_test_"sv, "rk_live_"sv,    "sk-"sv,    "ghp_"sv,  "gho_"sv,
                                  "ghs_"sv,     "ghu_"sv,     "github_pat_"sv, "glpat-"sv, "xoxb-"sv, "xoxp-"sv,
                                  "AKIA"sv,     "ASIA"sv,     "AIza"sv,        "npm_"sv,   "ya29."sv};
constexpr std::array kSchemes{"bearer "sv, "basic "sv, "token "sv};
/// The shortest of those keys has this many letters.
constexpr std::size_t kLeastKeyLength = 20;
/// After a name or a scheme in running text, anything shorter is more likely a word.
constexpr std::size_t kLeastLooseLength = 8;
constexpr std::size_t kMaxNameLength = 64;

bool isAlphanumeric(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; }
bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }
bool isUpper(char letter) { return letter >= 'A' && letter <= 'Z'; }
char lower(char letter) { return isUpper(letter) ? static_cast<char>(letter - 'A' + 'a') : letter; }
bool isInWord(char letter) { return isAlphanumeric(letter) || letter == '_' || letter == '-' || letter == '.'; }

template <std::size_t Count>
bool endsInOneOf(std::string_view name, const std::array<std::string_view, Count>& endings) {
  while (!name.empty() && isDigit(name.back())) name.remove_suffix(1);
  std::string tail;
  for (std::size_t at = name.size(); at-- > 0 && name.size() <= kMaxNameLength;) {
    if (!isAlphanumeric(name[at])) continue;
    tail.insert(tail.begin(), lower(name[at]));
    const bool beforeLower = at + 1 < name.size() && isAlphanumeric(name[at + 1]) && !isUpper(name[at + 1]);
    const bool beginsWord =
        at == 0 || !isAlphanumeric(name[at - 1]) || (isUpper(name[at]) && (!isUpper(name[at - 1]) || beforeLower));
    if (beginsWord && std::ranges::find(endings, tail) != endings.end()) return true;
  }
  return false;
}

/// Up to where a value ends in a URL, a header or code.
std::string_view valueAtStartOf(std::string_view text) {
  return text.substr(0, text.find_first_of(" \t\r\n&;,#\"'`<>(){}[]\\"));
}

bool seemsRandom(std::string_view value) {
  return value.size() >= 2 * kLeastLooseLength ||
         (value.size() >= kLeastLooseLength && std::ranges::any_of(value, isDigit));
}

/// `<password>abc<`, or a form's `name="csrf" value="abc"`.
std::string_view valueInMarkup(std::string_view before, std::string_view after) {
  if (before.ends_with('<') && after.starts_with('>')) return valueAtStartOf(after.substr(1));
  for (const std::string_view between : {R"(" value=")"sv, R"(" content=")"sv}) {
    if (after.starts_with(between)) return valueAtStartOf(after.substr(between.size()));
  }
  return {};
}

/// `token=abc`, `"token": "abc"` or `X-Token: abc`. `before` and `after` are the text around the name.
std::string_view valueOfName(std::string_view before, std::string_view name, std::string_view after) {
  if (const std::string_view value = valueInMarkup(before, after); !value.empty() && namesACredential(name))
    return value;
  const bool isQuoted = after.starts_with('"') || after.starts_with('\'');
  after.remove_prefix(isQuoted ? 1 : 0);
  if (!after.starts_with('=') && !after.starts_with(':')) return {};
  const bool isParameter =
      after.starts_with('=') && (before.empty() || "?&#"sv.find(before.back()) != std::string_view::npos);
  after.remove_prefix(std::min(after.size(), after.find_first_not_of(" \"'", 1)));
  const std::string_view value = valueAtStartOf(withoutScheme(after));
  // OAuth's is called just that, and so are many services' keys.
  if (name == "code" || name == "key") return isParameter && seemsRandom(value) ? value : std::string_view();
  if (!namesACredential(name)) return {};
  const std::string_view line = after.substr(0, std::min(after.find('\n'), kMaxNameLength * kMaxNameLength));
  const bool isHeader = (before.empty() || before.ends_with('\n')) && line.ends_with('\r');
  if (isHeader) return withoutScheme(line.substr(0, line.size() - 1));
  return isParameter || isQuoted || seemsRandom(value) ? value : std::string_view();
}

/// The credential that begins with a word of a text, or follows right after it.
std::optional<Credential> credentialAt(std::string_view text, std::size_t start, std::size_t end) {
  std::string_view word = text.substr(start, end - start);
  const std::string_view rest = text.substr(start);
  const std::string_view after = text.substr(end);
  if (const std::string_view value = valueOfName(text.substr(0, start), word, after); !value.empty())
    return Credential{value, word};
  while (word.ends_with('.')) word.remove_suffix(1);
  if (isWebToken(word)) return Credential{word, "a JSON web token"};
  const auto begins = [&](std::string_view prefix) { return word.starts_with(prefix); };
  if (word.size() >= kLeastKeyLength && std::ranges::any_of(kKeyPrefixes, begins))
    return Credential{word, "an API key"};
  if (word == "Bearer" || word == "Basic") {
    const std::string_view value = valueAtStartOf(withoutScheme(rest));
    if (seemsRandom(value)) return Credential{value, word};
  }
  if (after.starts_with("://")) {
    const std::string_view authority = after.substr(3, after.substr(3).find_first_of("/?# \t\r\n\""));
    const std::size_t colon = authority.find(':');
    const std::size_t at = authority.rfind('@');
    if (at != std::string_view::npos && colon + 1 < at && colon != std::string_view::npos)
      return Credential{authority.substr(colon + 1, at - colon - 1), "a URL's password"};
  }
  if (word == "KEY-----" && text.substr(0, start).ends_with("PRIVATE ")) {
    const std::string_view key = after.substr(0, after.find("-----"));
    if (key.size() >= kLeastKeyLength && after.substr(key.size()).starts_with("-----END"))
      return Credential{key, "a private key"};
  }
  return std::nullopt;
}

}  // namespace

bool namesACredential(std::string_view name) { return endsInOneOf(name, kEndings); }

bool isCredential(std::string_view name, std::string_view value) {
  if (namesACredential(name)) return true;
  // A lexer has tokens too, and a conference has sessions.
  return name.ends_with('s') && namesACredential(name.substr(0, name.size() - 1)) && seemsRandom(value) &&
         valueAtStartOf(value) == value;
}

bool isSecretNumber(std::string_view name, std::string_view digits) {
  return endsInOneOf(name, kNumberEndings) || (digits.size() >= kLeastLooseLength && namesACredential(name));
}

bool namesContent(std::string_view name) { return std::ranges::find(kContentNames, name) != kContentNames.end(); }

std::string_view withoutScheme(std::string_view value) {
  for (const std::string_view scheme : kSchemes) {
    if (std::ranges::equal(value.substr(0, scheme.size()), scheme, {}, lower)) return value.substr(scheme.size());
  }
  return value;
}

bool isWebToken(std::string_view value) {
  return value.starts_with("eyJ") && value.size() >= kLeastKeyLength && std::ranges::count(value, '.') >= 2 &&
         std::ranges::all_of(value, isInWord);
}

std::vector<Credential> credentialsIn(std::string_view text) {
  std::vector<Credential> found;
  for (std::size_t start = 0, end = 0; start < text.size(); start = std::max(end, start + 1)) {
    for (end = start; end < text.size() && isInWord(text[end]);) ++end;
    const std::optional<Credential> credential = end > start ? credentialAt(text, start, end) : std::nullopt;
    if (!credential) continue;
    found.push_back(*credential);
    end = static_cast<std::size_t>(credential->value.data() - text.data()) + credential->value.size();
  }
  return found;
}

}  // namespace impact::tape

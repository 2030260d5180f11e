// Network addresses as people type them, and which of their parts are secret.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace seamline {

/// The one part of an RTMP path such as /camera1 names a stream that is read, but is the key of one that is
/// sent.
enum class AddressUse { input, output };

/// scheme://user_info@host:port/path?query. Nothing is unescaped.
struct Address {
  std::string scheme;     ///< In lower case.
  std::string user_info;  ///< It may hold any character, as a camera's password does.
  std::string host;       ///< An IPv6 address keeps its brackets.
  std::string port;
  std::string path;                ///< With its first slash.
  std::vector<std::string> query;  ///< Each "key=value".

  /// Nothing unless the text starts with a scheme and "://". Spaces around it are dropped.
  static std::optional<Address> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  /// The same as FFmpeg must be given it, with the marks in a password escaped.
  [[nodiscard]] std::string url() const;

  [[nodiscard]] std::optional<std::string> value_of(std::string_view key) const;
  /// Removes the user, the password, an RTMP stream key, and every query item that is not known to be
  /// harmless. Returns what it removed.
  std::vector<std::string> remove_secrets(AddressUse use);
};

/// What may be shown and saved of an address. Any other text, such as a path, comes back as it is.
[[nodiscard]] std::string public_address(std::string_view typed, AddressUse use = AddressUse::input);

}  // namespace seamline

// Passwords and stream keys. They live in one file of the user's, of mode 0600, and a project holds only a
// random name for them. Any thread.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "compute/core/address.h"
#include "compute/core/error.h"

namespace seamline {

struct Project;

/// A password or key is missing or wrong.
class LoginError : public Error {
 public:
  using Error::Error;
};

/// What goes into a Source and its LiveInput, or into a Destination.
struct KeptAddress {
  std::string address;     ///< Without secrets.
  std::string secrets_id;  ///< Empty if it had none.
};

/// $XDG_CONFIG_HOME/seamline/secrets, by default under ~/.config.
[[nodiscard]] std::filesystem::path secrets_file();

/// Stores the secrets of a typed address. The same address again gets the same id, and an address without
/// secrets, or a path, touches no file. Throws Error if they cannot be stored.
[[nodiscard]] KeptAddress keep_secrets(std::string_view typed, AddressUse use = AddressUse::input);
/// The same for any address of a project that still holds secrets, as one that was edited by hand may.
void keep_secrets(Project& project);

/// The whole address, for connecting only. Secrets are bound to the address that they were typed with, so an
/// edited project cannot send them elsewhere. Throws LoginError, asking for the address to be typed again, if
/// this user has none for the pair.
[[nodiscard]] std::string with_secrets(const std::string& address, const std::string& secrets_id,
                                       AddressUse use = AddressUse::input);

/// Makes redacted() hide the secrets of an address that is used without being stored.
void hide_secrets(std::string_view typed, AddressUse use = AddressUse::input);
/// `text` with every address in it made public, and *** for each secret that this process has kept, fetched
/// or hidden. FFmpeg's own log is never printed.
[[nodiscard]] std::string redacted(std::string_view text);

}  // namespace seamline

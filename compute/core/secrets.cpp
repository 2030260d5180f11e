#include "compute/core/secrets.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <random>

#include "compute/core/atomic_file.h"
#include "compute/core/config_folder.h"
#include "compute/core/descriptor.h"
#include "compute/core/error.h"
#include "compute/core/project.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;

struct Hidden {
  std::mutex mutex;
  std::vector<std::string> texts;  ///< The longest first, since one may hold another.
};

Hidden& hidden() {
  static Hidden secrets;
  return secrets;
}

/// A line holds an id, a space and the whole address.
std::map<std::string, std::string> stored_addresses() {
  std::map<std::string, std::string> addresses;
  std::ifstream file(secrets_file());
  for (std::string id, address; file >> id >> std::ws && std::getline(file, address);)
    addresses[id] = address;
  return addresses;
}

std::string store(const std::string& address) {
  const fs::path path = secrets_file();
  std::error_code ignored;
  create_directories(path.parent_path(), ignored);
  constexpr mode_t kOwnerOnly = 0600;
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, kOwnerOnly));
  if (!file || fchmod(file.get(), kOwnerOnly) != 0 || flock(file.get(), LOCK_EX) != 0)
    throw_write_error(path, errno);
  for (const auto& [id, known] : stored_addresses()) {
    if (known == address) return id;
  }
  std::random_device random;
  std::string id = fmt::format("{:08x}{:08x}", random(), random());
  // The line break comes first, so that a line cut short by a full disk spoils no other.
  const std::string line = fmt::format("\n{} {}", id, address);
  errno = ENOSPC;
  if (write(file.get(), line.data(), line.size()) != std::ssize(line) || fsync(file.get()) != 0)
    throw_write_error(path, errno);
  return id;
}

/// Also an address that lacks a slash, or its scheme before a password. It is taken for a file, and so named.
std::optional<Address> as_meant(std::string_view typed) {
  if (std::optional<Address> address = Address::parse(typed)) return address;
  const std::size_t colon = typed.find(':');
  if (colon == std::string_view::npos || typed.find('/') < colon) return std::nullopt;
  if (typed.substr(colon).starts_with(":/"))
    return Address::parse(fmt::format("{}:/{}", typed.substr(0, colon), typed.substr(colon + 1)));
  if (typed.find('@', colon) == std::string_view::npos) return std::nullopt;
  return Address::parse(fmt::format("rtsp://{}", typed));
}

std::string without_hidden(std::string_view original) {
  std::string text(original);
  const std::scoped_lock lock(hidden().mutex);
  for (const std::string& secret : hidden().texts) {
    for (std::size_t at = 0; (at = text.find(secret, at)) != std::string::npos; at += 3)
      text.replace(at, secret.size(), "***");
  }
  return text;
}

}  // namespace

fs::path secrets_file() {
  const std::optional<fs::path> folder = config_folder();
  if (!folder) throw Error("there is nowhere to keep passwords; set HOME or XDG_CONFIG_HOME");
  return *folder / "secrets";
}

KeptAddress keep_secrets(std::string_view typed, AddressUse use) {
  std::optional<Address> address = Address::parse(typed);
  if (!address) return {std::string(typed)};
  const std::string whole = address->text();
  if (address->remove_secrets(use).empty()) return {whole};
  if (whole.find_first_of("\r\n") != std::string::npos) throw Error("an address cannot hold a line break");
  hide_secrets(whole, use);
  return {address->text(), store(whole)};
}

void keep_secrets(Project& project) {
  const auto keep = [](auto& address, std::string& secrets_id, AddressUse use) {
    // Beside an id, a path of one part is no key.
    const KeptAddress kept = keep_secrets(std::string(address), secrets_id.empty() ? use : AddressUse::input);
    if (kept.secrets_id.empty()) return;
    address = kept.address;
    secrets_id = kept.secrets_id;
  };
  for (Source& source : project.sources) {
    if (source.has_address()) keep(source.files.front(), source.live->secrets_id, AddressUse::input);
  }
  for (Destination& destination : project.live.destinations)
    keep(destination.address, destination.secrets_id, AddressUse::output);
}

std::string with_secrets(const std::string& address, const std::string& secrets_id, AddressUse use) {
  std::string whole = address;
  if (!secrets_id.empty()) {
    whole = stored_addresses()[secrets_id];
    if (public_address(whole, use) != address) {
      throw LoginError("{}: its password or key is not stored for this user; type the whole address again",
                       public_address(address, use));
    }
  }
  hide_secrets(whole, use);
  return whole;
}

void hide_secrets(std::string_view typed, AddressUse use) {
  std::optional<Address> address = as_meant(typed);
  if (!address) return;
  // Hiding a shorter one wherever it occurs would spell it out.
  constexpr std::size_t kShortest = 4;
  const std::scoped_lock lock(hidden().mutex);
  std::vector<std::string>& texts = hidden().texts;
  for (std::string& secret : address->remove_secrets(use)) {
    if (secret.size() >= kShortest && std::ranges::count(texts, secret) == 0)
      texts.push_back(std::move(secret));
  }
  std::ranges::sort(texts, std::greater(), [](const std::string& text) { return text.size(); });
}

std::string redacted(std::string_view text) {
  std::string result;
  for (std::size_t mark = 0; (mark = text.find("://")) != std::string_view::npos;) {
    const std::size_t start =
        text.substr(0, mark).find_last_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") + 1;
    std::size_t end = std::min(text.find_first_of(" \t\n", mark), text.size());
    end = std::max(text.find_last_not_of(":;,.)'\"", end - 1) + 1, mark + 3);
    result += without_hidden(text.substr(0, start));
    const std::string_view address = text.substr(start, end - start);
    const std::string shown = public_address(address);
    // What is left of an address with no secrets is only ever a host and a path that the user may see.
    result += shown == address && !address.starts_with("rtmp") ? shown : without_hidden(shown);
    text.remove_prefix(end);
  }
  return result + without_hidden(text);
}

}  // namespace seamline

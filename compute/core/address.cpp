#include "compute/core/address.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "compute/core/text.h"

namespace seamline {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";

/// Options of FFmpeg's protocols, and the ways in which cameras number their streams.
constexpr std::array kHarmlessKeys = std::to_array<std::string_view>(
    {"action",  "buffer_size",      "camera",       "channel",   "connect_timeout", "fifo_size",
     "fps",     "latency",          "listen",       "localaddr", "localport",       "maxbw",
     "mode",    "overrun_nonfatal", "payload_size", "pbkeylen",  "peerlatency",     "pkt_size",
     "profile", "rcvlatency",       "resolution",   "reuse",     "sources",         "subtype",
     "timeout", "transtype",        "ttl",          "videocodec"});

bool only(std::string_view text, std::string_view letters) {
  return text.find_first_not_of(letters) == kNowhere;
}

std::string_view authority_of(std::string_view text) {
  return text.substr(0, text.find_first_of("/?"));
}

std::pair<std::string_view, std::string_view> host_and_port(std::string_view authority) {
  const std::size_t colon = authority.find(':', authority.starts_with('[') ? authority.find(']') : 0);
  return {authority.substr(0, colon), colon == kNowhere ? "" : authority.substr(colon + 1)};
}

/// People paste passwords unescaped, so one may hold a slash or a question mark; but a path or a query may
/// also hold an @.
std::size_t end_of_user_info(std::string_view rest) {
  const std::string_view authority = authority_of(rest);
  const std::size_t plain = authority.rfind('@');
  const std::size_t last = rest.rfind('@');
  if (last == plain || authority.starts_with('[') || authority.find(':') == kNowhere) return plain;
  const auto [host, port] = host_and_port(authority.substr(plain + 1));
  if (!only(port, kDigits) || authority.ends_with(':')) return last;
  const auto looks_like_host = [](std::string_view text) {
    if (text.ends_with(':')) text.remove_suffix(1);  // As text() does.
    return text == "localhost" || text.find_first_of(".:") != kNowhere;
  };
  const bool settled = looks_like_host(host) || rest.substr(0, last).find('=', authority.size()) != kNowhere;
  return !settled && (plain != kNowhere || looks_like_host(authority_of(rest.substr(last + 1)))) ? last
                                                                                                 : plain;
}

std::string_view key_of(std::string_view item) {
  return item.substr(0, item.find('='));
}

}  // namespace

std::optional<Address> Address::parse(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  text = text.substr(0, text.find_last_not_of(kSpaces) + 1);
  const std::size_t mark = text.find("://");
  if (mark == kNowhere || mark == 0) return std::nullopt;
  Address address{.scheme = lower_case(text.substr(0, mark))};
  if (!only(address.scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-")) return std::nullopt;

  std::string_view rest = text.substr(mark + 3);
  if (const std::size_t end = end_of_user_info(rest); end != kNowhere) {
    address.user_info = rest.substr(0, end);
    rest.remove_prefix(end + 1);
  }
  const std::string_view authority = authority_of(rest);
  std::tie(address.host, address.port) = host_and_port(authority);
  rest.remove_prefix(authority.size());
  address.path = rest.substr(0, rest.find('?'));
  rest.remove_prefix(std::min(address.path.size() + 1, rest.size()));
  for (const auto item : std::views::split(rest, '&')) address.query.emplace_back(item.begin(), item.end());
  return address;
}

std::string Address::text() const {
  return fmt::format("{}://{}{}{}{}{}{}{}{}", scheme, user_info, user_info.empty() ? "" : "@", host,
                     port.empty() ? "" : ":", port, path, query.empty() ? "" : "?", fmt::join(query, "&"));
}

std::string Address::url() const {
  Address escaped = *this;
  escaped.user_info.clear();
  for (std::size_t i = 0; i < user_info.size(); ++i) {
    const char letter = user_info[i];
    const bool stray = letter == '%' && !(i + 2 < user_info.size() &&
                                          only(user_info.substr(i + 1, 2), "0123456789abcdefABCDEF"));
    const bool mark = stray || std::string_view("/?#@[] +").find(letter) != kNowhere;
    escaped.user_info += mark ? fmt::format("%{:02X}", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped.text();
}

std::optional<std::string> Address::value_of(std::string_view key) const {
  const auto item = std::ranges::find(query, key, key_of);
  if (item == query.end()) return std::nullopt;
  return item->substr(std::min(key.size() + 1, item->size()));
}

std::vector<std::string> Address::remove_secrets(AddressUse use) {
  std::vector<std::string> secrets;
  // Without a colon it is a token, and so all secret.
  if (!user_info.empty()) secrets.push_back(user_info.substr(user_info.find(':') + 1));
  user_info.clear();
  // A password, if the @ and the host were forgotten.
  if (!only(port, kDigits)) secrets.push_back(std::exchange(port, {}));

  // Some cameras take their password in the path.
  const auto in_path = [path = lower_case(path)](std::string_view key) { return path.find(key) != kNowhere; };
  if (std::ranges::any_of(std::array{"password=", "passwd=", "pass=", "pwd=", "token=", "key="}, in_path)) {
    secrets.push_back(std::exchange(path, "/").substr(1));
  }
  // All that follows the application's name is the key, which may have slashes of its own.
  const std::size_t slash = std::min(path.find('/', 1), path.rfind('/'));
  // A destination's key is as secret when its scheme is mistyped.
  if (slash != kNowhere && (use == AddressUse::output || (scheme.starts_with("rtmp") && slash > 0))) {
    if (slash + 1 < path.size()) secrets.push_back(path.substr(slash + 1));
    path.resize(slash + 1);
  }

  std::erase_if(query, [&](const std::string& item) {
    if (std::ranges::count(kHarmlessKeys, lower_case(key_of(item))) > 0) return false;
    secrets.push_back(item.substr(item.find('=') + 1));
    return true;
  });
  return secrets;
}

std::string public_address(std::string_view typed, AddressUse use) {
  std::optional<Address> address = Address::parse(typed);
  if (!address) return std::string(typed);
  address->remove_secrets(use);
  return address->text();
}

}  // namespace seamline

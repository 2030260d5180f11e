#include "compute/media/tags/boxes.h"

#include <algorithm>
#include <bit>
#include <fstream>
#include <string>

namespace seamline::media {
namespace {

/// Zeros stand in past the end of the file.
std::string read_at(std::istream& file, std::uint64_t position, std::size_t count) {
  std::string bytes = bytes_at(file, static_cast<std::int64_t>(position), static_cast<std::int64_t>(count));
  bytes.resize(count);
  return bytes;
}

/// Where the Matroska element with a four-byte name at `begin` ends; 0 if it does not say.
std::uint64_t element_end(std::istream& file, std::uint64_t begin) {
  const std::string bytes = read_at(file, begin + 4, 8);
  const int length = std::countl_zero(static_cast<std::uint8_t>(bytes[0])) + 1;
  if (length > 8) return 0;
  const std::uint64_t unknown = (std::uint64_t{1} << 7 * length) - 1;
  const std::uint64_t size = big_endian(bytes.substr(0, length)) & unknown;
  return size == unknown ? 0 : begin + 4 + length + size;
}

}  // namespace

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<std::uint8_t>(byte);
  return value;
}

std::int64_t little_endian(std::string_view bytes) {
  return static_cast<std::int64_t>(big_endian(std::string(bytes.rbegin(), bytes.rend())));
}

std::string bytes_at(std::istream& file, std::int64_t place, std::int64_t count) {
  std::string bytes(count, '\0');
  file.clear();
  file.seekg(place).read(bytes.data(), count);
  bytes.resize(file.gcount());
  return bytes;
}

std::optional<Box> find_box(std::istream& file, std::uint64_t begin, std::uint64_t end,
                            std::string_view type) {
  while (begin + 8 <= end) {
    const std::string header = read_at(file, begin, 16);
    std::uint64_t size = big_endian(header.substr(0, 4));
    const std::uint64_t header_size = size == 1 ? 16 : 8;
    if (size == 1) size = big_endian(header.substr(8));
    if (size == 0) size = end - begin;
    if (header.compare(4, 4, type) == 0) return Box{begin, begin + header_size, begin + size};
    if (size < header_size || size > end - begin) break;
    begin += size;
  }
  return std::nullopt;
}

bool is_cut_short(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::error_code error;
  const std::uint64_t length = std::filesystem::file_size(path, error);
  std::string head = read_at(file, 0, 12);
  if (head.starts_with("\x1a\x45\xdf\xa3")) {
    const std::uint64_t segment = element_end(file, 0);
    return read_at(file, segment, 4) == "\x18\x53\x80\x67" && element_end(file, segment) > length;
  }
  if (head.starts_with("RIFF") && head.ends_with("AVI ")) {
    std::reverse(head.begin() + 4, head.begin() + 8);
    const std::uint64_t size = big_endian(head.substr(4, 4));
    return size != UINT32_MAX && size > length;
  }
  if (head.compare(4, 4, "ftyp") != 0) return false;
  const auto index = find_box(file, 0, length, "moov");
  const auto data = find_box(file, 0, length, "mdat");
  const bool picture_file = find_box(file, 0, length, "meta").has_value();
  return (index ? index->end > length : !picture_file) || (data && data->end > length);
}

std::optional<int> tiff_field(const std::filesystem::path& path, std::uint16_t tag) {
  constexpr std::uint64_t kValueOffset = 8;
  constexpr std::uint64_t kEntryBytes = 12;
  std::ifstream file(path, std::ios::binary);
  const bool little_endian = read_at(file, 0, 2) == "II";
  const auto number = [&](std::uint64_t position, std::size_t count) {
    std::string bytes = read_at(file, position, count);
    if (little_endian) std::ranges::reverse(bytes);
    return big_endian(bytes);
  };
  const std::uint64_t directory = number(4, 4);
  const std::uint64_t entries = number(directory, 2);
  for (std::uint64_t i = 0; i < entries; ++i) {
    const std::uint64_t entry = directory + 2 + i * kEntryBytes;
    if (number(entry, 2) == tag) return static_cast<int>(number(entry + kValueOffset, 2));
  }
  return std::nullopt;
}

}  // namespace seamline::media

#include "compute/media/gyro/formats.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <map>
#include <string>

#include "compute/media/tags/boxes.h"
#include "compute/media/tags/insta_trailer.h"

namespace seamline::media {
namespace {

/// The numbers and the nested messages of a protocol buffer, by their fields.
struct Message {
  explicit Message(std::string_view bytes) {
    const auto next = [&] {
      std::uint64_t value = 0;
      for (unsigned shift = 0; !bytes.empty() && shift < 64; shift += 7) {
        const auto byte = static_cast<std::uint8_t>(bytes.front());
        bytes.remove_prefix(1);
        value |= std::uint64_t{byte % 128U} << shift;
        if (byte < 128) break;
      }
      return value;
    };
    while (!bytes.empty()) {
      const std::uint64_t key = next();
      const std::uint64_t kind = key % 8;
      if (kind == 0) {
        numbers[key / 8] = next();
        continue;
      }
      const std::uint64_t length = kind == 2 ? next() : kind == 1 ? 8 : 4;
      bytes.remove_prefix((parts[key / 8] = bytes.substr(0, length)).size());
    }
  }

  [[nodiscard]] double number(std::uint64_t field, double otherwise = 0) const {
    return numbers.contains(field) ? static_cast<double>(numbers.at(field)) : otherwise;
  }

  std::map<std::uint64_t, std::uint64_t> numbers;
  std::map<std::uint64_t, std::string_view> parts;
};

/// Three values of `size` bytes each, which `value_of` reads.
glm::vec3 triple(std::string_view bytes, std::size_t size, const auto& value_of) {
  return {value_of(bytes.substr(0, size)), value_of(bytes.substr(size, size)),
          value_of(bytes.substr(2 * size, size))};
}

/// A GPMF item: four letters, a type, the size of a value and a count, then the values, padded to four bytes.
struct Item {
  std::string_view key, bytes;
  char type = 0;
  std::size_t size = 0;
};

std::vector<Item> items_of(std::string_view bytes) {
  constexpr std::size_t kHeaderBytes = 8;
  std::vector<Item> items;
  while (bytes.size() >= kHeaderBytes) {
    const std::size_t size = big_endian(bytes.substr(5, 1));
    const std::size_t length = size * big_endian(bytes.substr(6, 2));
    items.push_back({bytes.substr(0, 4), bytes.substr(kHeaderBytes, length), bytes[4], size});
    bytes.remove_prefix(std::min(bytes.size(), kHeaderBytes + (length + 3) / 4 * 4));
  }
  return items;
}

/// The scaled values of the first stream with this key. Cameras store them as three shorts.
std::vector<glm::vec3> gpmf_values(std::string_view packet, std::string_view key) {
  const auto short_of = [](std::string_view bytes) { return static_cast<std::int16_t>(big_endian(bytes)); };
  for (const Item& device : items_of(packet)) {
    for (const Item& stream : items_of(device.key == "DEVC" ? device.bytes : "")) {
      std::vector<glm::vec3> values;
      float scale = 1;
      for (const Item& item : items_of(stream.key == "STRM" ? stream.bytes : "")) {
        if (item.key == "SCAL")
          scale = static_cast<float>(
              big_endian(item.bytes.substr(0, item.type == 's' || item.type == 'S' ? 2 : 4)));
        if (item.key != key || item.type != 's' || item.size != 6) continue;
        for (std::size_t at = 0; at + item.size <= item.bytes.size(); at += item.size)
          values.push_back(triple(item.bytes.substr(at), 2, short_of) / scale);
      }
      if (!values.empty()) return values;
    }
  }
  return {};
}

}  // namespace

bool read_insta_motion(const std::filesystem::path& file, const TakeReading& take) {
  enum Field { first_frame_time = 24, is_raw = 62, ranges = 65, gyro_range = 2 };
  InstaTrailer trailer(file);
  const std::string description = trailer.read(InstaTrailer::kCamera);
  Message camera(description);
  // Each reading is a time, an acceleration and a rate: as the sensor's codes, or as doubles.
  const bool raw = camera.number(is_raw) != 0;
  const std::size_t size = raw ? 2 : 8;
  const std::size_t reading_bytes = 8 + 6 * size;
  const double tick_seconds = raw ? 1e-6 : 1e-3;
  const auto full_scale =
      static_cast<float>(raw ? glm::radians(Message(camera.parts[ranges]).number(gyro_range, 2000)) : 1);
  const auto value_of = [raw](std::string_view bytes) {
    const std::int64_t code = little_endian(bytes);
    return raw ? static_cast<double>(code) / 32768 - 1 : std::bit_cast<double>(code);
  };

  const double start = camera.number(first_frame_time);
  const auto piece_bytes = static_cast<std::int64_t>(4096 * reading_bytes);
  for (std::int64_t place = 0;; place += piece_bytes) {
    const std::string piece = trailer.read(InstaTrailer::kMotion, place, piece_bytes);
    if (piece.empty()) return place > 0;
    for (std::string_view rest = piece; rest.size() >= reading_bytes; rest.remove_prefix(reading_bytes)) {
      take({(static_cast<double>(little_endian(rest.substr(0, 8))) - start) * tick_seconds,
            triple(rest.substr(8 + 3 * size), size, value_of) * full_scale,
            triple(rest.substr(8), size, value_of)});
    }
  }
}

void GpmfReader::read(std::string_view packet, double start_seconds, double span_seconds,
                      const TakeReading& take) {
  const std::vector<glm::vec3> rates = gpmf_values(packet, "GYRO");
  const std::vector<glm::vec3> accelerations = gpmf_values(packet, "ACCL");
  if (rates.empty()) return;
  if (packets_ == 0 || std::abs(start_seconds - next_seconds_) > span_seconds / 4) {
    *this = {};
    first_seconds_ = next_seconds_ = start_seconds;
  }
  // The sensor's own clock is steady, but its readings fall unevenly into the packets.
  const auto count = static_cast<double>(rates.size());
  const double end_seconds = start_seconds + span_seconds;
  readings_ += count;
  const double usual_span = (end_seconds - first_seconds_) * count / readings_;
  const double span = std::lerp(usual_span, end_seconds - next_seconds_, std::max(0.1, 1 / ++packets_));
  for (std::size_t i = 0; i < rates.size(); ++i) {
    take({next_seconds_ + span * static_cast<double>(i) / count, rates[i],
          accelerations.empty() ? glm::vec3(0) : accelerations[i * accelerations.size() / rates.size()]});
  }
  next_seconds_ += span;
}

void CammReader::read(std::string_view packet, double seconds, const TakeReading& take) {
  enum Type { gyro = 2, accelerometer = 3 };
  if (packet.size() < 16) return;
  const glm::vec3 values = triple(packet.substr(4), 4, [](std::string_view bytes) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(little_endian(bytes)));
  });
  const std::int64_t type = little_endian(packet.substr(2, 2));
  if (type == accelerometer) acceleration_ = values;
  if (type == gyro) take({seconds, values, acceleration_});
}

}  // namespace seamline::media

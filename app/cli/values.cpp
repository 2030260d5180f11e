#include "app/cli/values.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "compute/core/limits.h"

namespace seamline::cli {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const char* end = std::to_address(text.end());
  const auto result = std::from_chars(std::to_address(text.begin()), end, value);
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; (at = text.find_first_of(separators)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  return parse<double>(text);
}

double read_number(std::string_view text) {
  const auto value = parse<double>(text);
  if (!value || !std::isfinite(*value)) throw UsageError("expected a number");
  return *value;
}

std::int64_t read_integer(std::string_view text, std::int64_t low, std::int64_t high) {
  const auto value = parse<std::int64_t>(text);
  if (!value || *value < low || *value > high) {
    throw UsageError("expected a whole number from {} to {}", low, high);
  }
  return *value;
}

bool read_switch(std::string_view text) {
  if (text != "on" && text != "off") throw UsageError("expected on or off");
  return text == "on";
}

Size read_size(std::string_view text) {
  const auto sides = split(text, "xX");
  const auto width = parse<int>(sides.front());
  const auto height = parse<int>(sides.back());
  if (sides.size() != 2 || !width || !height) {
    throw UsageError("expected a size such as 3840x1920, with sides up to {}", kMaxImageSide);
  }
  check_size({*width, *height}, "the size");
  return {*width, *height};
}

Rational read_rate(std::string_view text) {
  const auto rate = Rational::parse(text);
  if (!rate || *rate < Rational(1, 1000) || *rate > 1000) {
    throw UsageError("expected frames per second up to 1000, such as 25, 29.97 or 30000/1001");
  }
  // 23.976, 29.97 and 59.94 are how people write the NTSC rates.
  for (const int whole : {24, 30, 48, 60, 120}) {
    const Rational ntsc(std::int64_t{whole} * 1000, 1001);
    if (text.find('.') != std::string_view::npos && std::abs(rate->to_double() - ntsc.to_double()) < 0.005) {
      return ntsc;
    }
  }
  return *rate;
}

int read_kilobits(std::string_view text) {
  const double unit = text.ends_with('M') || text.ends_with('m')   ? 1000
                      : text.ends_with('k') || text.ends_with('K') ? 1
                                                                   : 0;
  const double kilobits = unit * parse_number(text.substr(0, text.size() - 1)).value_or(0);
  if (!(kilobits >= 1 && kilobits < 1e9))
    throw UsageError("expected bits per second with M or k, such as 50M or 800k");
  return static_cast<int>(std::lround(kilobits));
}

Rational read_seconds(std::string_view text) {
  const auto seconds = Rational::parse(text);
  if (!seconds) throw UsageError("expected seconds, such as 1.5 or -0.04");
  return *seconds;
}

FrameRange read_frames(std::string_view text) {
  constexpr std::int64_t kLastFrame = 1'000'000'000;
  const auto ends = split(text, ":");
  if (ends.size() != 2) throw UsageError("expected A:B, the frames from A up to but not including B");
  FrameRange range;
  if (!ends[0].empty()) range.first = read_integer(ends[0], 0, kLastFrame);
  if (!ends[1].empty()) range.end = read_integer(ends[1], 0, kLastFrame);
  if (range.end && *range.end <= range.first) {
    throw UsageError("the range is empty; {0}:{1} is frame {0} alone", range.first, range.first + 1);
  }
  return range;
}

PixelFormat read_pixel_format(std::string_view text) {
  if (const auto format = find_pixel_format(text)) return *format;
  throw UsageError("this pixel format is not supported; `seamline info` lists those that are");
}

PixelFormat read_output_format(std::string_view text) {
  const PixelFormat format = read_pixel_format(text);
  if (!describe(format).is_output()) throw UsageError("a Bayer mosaic can be read but not written");
  return format;
}

std::array<double, 3> read_gains(std::string_view text) {
  const auto gains = split(text, ",:");
  if (gains.size() == 2) return {read_number(gains[0]), 1, read_number(gains[1])};
  if (gains.size() == 3) return {read_number(gains[0]), read_number(gains[1]), read_number(gains[2])};
  throw UsageError("expected the gains of red, green and blue, such as 1.9,1,1.3");
}

DeviceChoice read_device(std::string_view text) {
  if (text == "auto") return DeviceChoice::automatic;
  if (text == "cpu") return DeviceChoice::cpu;
  if (text == "cuda") return DeviceChoice::cuda;
  throw UsageError("expected one of auto, cpu, cuda");
}

Sound read_sound(std::string_view text, Sound sound) {
  if (text == "auto" || text == "none") {
    sound.choice = text == "auto" ? SoundChoice::automatic : SoundChoice::none;
  } else if (const auto camera = parse<int>(text)) {
    sound.choice = SoundChoice::camera;
    sound.camera = *camera;
  } else {
    sound.choice = SoundChoice::file;
    sound.file = std::filesystem::absolute(text);
  }
  return sound;
}

}  // namespace seamline::cli

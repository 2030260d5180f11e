#include "compute/project/png.h"

#include <spng.h>

#include <algorithm>
#include <memory>

#include "compute/core/error.h"
#include "compute/core/limits.h"

extern "C" {
#include <libavutil/base64.h>
}

namespace seamline {
namespace {

using Context = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

void check(int status) {
  if (status == SPNG_EMEM) throw std::bad_alloc();
  if (status != SPNG_OK) throw Error("it is not a whole PNG picture ({})", spng_strerror(status));
}

/// A PNG whose header has been read, and is within the limits.
struct OpenPng {
  explicit OpenPng(std::string_view bytes) {
    // Text and profiles are compressed too.
    constexpr std::size_t kMostSideBytes = 64 << 20;
    check(spng_set_png_buffer(context.get(), bytes.data(), bytes.size()));
    check(spng_set_chunk_limits(context.get(), kMostSideBytes, kMostSideBytes));
    check(spng_get_ihdr(context.get(), &header));
    if (std::int64_t{header.width} * header.height > kMaxRasterPixels) {
      throw Error("it is {}x{}, and a mask has at most {} megapixels", header.width, header.height,
                  kMaxRasterPixels / 1000000);
    }
  }

  [[nodiscard]] Size size() const {
    return {static_cast<int>(header.width), static_cast<int>(header.height)};
  }
  [[nodiscard]] bool is_plain_grey() const {
    spng_trns transparency{};
    return header.color_type == SPNG_COLOR_TYPE_GRAYSCALE && header.bit_depth == 8 &&
           spng_get_trns(context.get(), &transparency) == SPNG_ECHUNKAVAIL;
  }
  [[nodiscard]] std::vector<std::uint8_t> decode(spng_format format, int flags = 0) const {
    std::size_t length = 0;
    check(spng_decoded_image_size(context.get(), format, &length));
    std::vector<std::uint8_t> samples(length);
    check(spng_decode_image(context.get(), samples.data(), length, format, flags));
    return samples;
  }

  Context context{spng_ctx_new(0), spng_ctx_free};
  spng_ihdr header{};
};

}  // namespace

Size png_size(std::string_view bytes) {
  return OpenPng(bytes).size();
}

PngPixels decode_png(std::string_view bytes) {
  const OpenPng png(bytes);
  return {png.size(), png.decode(SPNG_FMT_RGBA8, SPNG_DECODE_TRNS)};
}

Raster raster_from_png(std::string_view bytes) {
  if (const OpenPng png(bytes); png.is_plain_grey()) return {png.size(), png.decode(SPNG_FMT_PNG)};
  auto [size, values] = decode_png(bytes);
  const std::size_t count = values.size() / 4;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint8_t* pixel = &values[4 * i];
    values[i] = (std::max({pixel[0], pixel[1], pixel[2]}) * pixel[3] + 127) / 255;
  }
  return {size, std::span(values).first(count)};
}

std::string png_of(const Raster& raster) {
  const Context context(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  spng_ihdr header{.width = static_cast<std::uint32_t>(raster.size().width),
                   .height = static_cast<std::uint32_t>(raster.size().height),
                   .bit_depth = 8,
                   .color_type = SPNG_COLOR_TYPE_GRAYSCALE};
  const std::vector<std::uint8_t> values = raster.values();
  check(spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1));
  check(spng_set_option(context.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
  check(spng_set_ihdr(context.get(), &header));
  check(spng_encode_image(context.get(), values.data(), values.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));
  std::size_t length = 0;
  int status = 0;
  const std::unique_ptr<char, decltype(&std::free)> bytes(
      static_cast<char*>(spng_get_png_buffer(context.get(), &length, &status)), std::free);
  check(status);
  return {bytes.get(), length};
}

std::string from_base64(std::string_view text) {
  std::string bytes(AV_BASE64_DECODE_SIZE(text.size()) + 1, '\0');
  std::string letters(text);
  std::erase_if(letters, [](char letter) { return letter == '\n' || letter == '\r'; });
  const int length = av_base64_decode(reinterpret_cast<std::uint8_t*>(bytes.data()), letters.c_str(),
                                      static_cast<int>(bytes.size()));
  if (length < 0) throw Error("it is not base64 text");
  bytes.resize(length);
  return bytes;
}

std::string to_base64(std::string_view bytes) {
  std::string text(AV_BASE64_SIZE(bytes.size()), '\0');
  av_base64_encode(text.data(), static_cast<int>(text.size()),
                   reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size()));
  text.pop_back();
  return text;
}

}  // namespace seamline

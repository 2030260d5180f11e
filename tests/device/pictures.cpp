#include "tests/device/pictures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "compute/device/convert.h"

namespace seamline::test {
namespace {

constexpr int kJunk = 0xA5;

std::uint8_t* address(const ImageView& view, int component, int x, int y) {
  const Component& place = describe(view.format.pixels).components.at(component);
  return view.row(place.plane, y) + place.offset + std::ptrdiff_t{x} * place.step;
}

void set_code(const ImageView& view, int component, int x, int y, double code) {
  const PixelFormatInfo& info = describe(view.format.pixels);
  std::uint8_t* at = address(view, component, x, y);
  if (info.is_float()) {
    const auto value = static_cast<float>(code);
    std::memcpy(at, &value, sizeof value);
    return;
  }
  auto word = static_cast<std::uint32_t>(std::lround(std::clamp<double>(code, 0, info.full_scale())));
  if (info.format == PixelFormat::rgb210) {
    std::uint32_t earlier = 0;
    if (component > 0) std::memcpy(&earlier, at, sizeof earlier);
    word = earlier | (component == 3 ? word / 128 << 31 : word << 10 * component);
  }
  word <<= info.shift;
  std::memcpy(at, &word, info.bytes);
}

}  // namespace

std::vector<PixelFormat> formats_of(std::initializer_list<ColourModel> models) {
  std::vector<PixelFormat> formats;
  for (const PixelFormatInfo& info : pixel_formats()) {
    if (std::ranges::count(models, info.model) > 0) formats.push_back(info.format);
  }
  return formats;
}

std::vector<PixelFormat> picture_formats() {
  return formats_of({ColourModel::grey, ColourModel::rgb, ColourModel::yuv});
}

std::string name_of(PixelFormat format) {
  return std::string(describe(format).name);
}

double code_at(const Image& image, int component, int x, int y) {
  const PixelFormatInfo& info = describe(image.format().pixels);
  std::uint32_t word = 0;
  std::memcpy(&word, address(image.view(), component, x, y), info.bytes);
  if (info.is_float()) return std::bit_cast<float>(word);
  if (info.format != PixelFormat::rgb210) return std::ldexp(word, -info.shift);
  return component == 3 ? (word >> 31) * 255 : word >> 10 * component & 1023;
}

Image make_picture(const ImageFormat& format, const Codes& codes, int padding) {
  constexpr int kOverrun = 64;
  const PixelFormatInfo& info = describe(format.pixels);
  const auto memory = std::make_shared<std::array<std::vector<std::uint8_t>, 4>>();
  ImageView view{format};
  for (int plane = 0; plane < info.plane_count(); ++plane) {
    const std::size_t gap = static_cast<std::size_t>(padding) * info.bytes;
    const std::size_t stride = format.row_bytes(plane) + gap;
    memory->at(plane).assign(stride * format.rows(plane) + kOverrun, kJunk);
    view.planes.at(plane) = {memory->at(plane).data() + gap, static_cast<std::ptrdiff_t>(stride)};
  }
  for (int component = 0; component < info.component_count; ++component) {
    const Size size = format.component_size(component);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) set_code(view, component, x, y, codes(component, x, y));
    }
  }
  return Image::borrow(view, memory);
}

Image noise(const ImageFormat& format, unsigned seed, int padding) {
  std::minstd_rand random(seed + 1);
  const double scale = describe(format.pixels).full_scale() / static_cast<double>(std::minstd_rand::max());
  return make_picture(
      format, [&](int, int, int) { return static_cast<double>(random()) * scale; }, padding);
}

Image converted(const std::shared_ptr<Device>& device, const Image& from, PixelFormat pixels,
                const ColourSpec& colour) {
  const ImageFormat format{from.size(), pixels, colour};
  const Image source = to_device(device, from);
  Image target = Image::allocate(device, format);
  const auto queue = device->make_queue();
  std::vector<std::uint8_t> junk(format.packed_bytes(), kJunk);
  queue->copy(ImageView::packed(format, junk.data()), target.view());
  convert(*queue, source, target);
  if (target.on_gpu()) queue->copy(target.view(), ImageView::packed(format, junk.data()));
  queue->wait();
  if (!target.on_gpu()) return target;
  // Pinned memory, which to_host() would take, is slow to get.
  const auto kept = std::make_shared<std::vector<std::uint8_t>>(std::move(junk));
  return Image::borrow(ImageView::packed(format, kept->data()), kept);
}

std::string mismatch(const Image& image, const Codes& expected, double tolerance, int border) {
  for (int component = 0; component < describe(image.format().pixels).component_count; ++component) {
    const Size size = image.format().component_size(component);
    for (int y = border; y < size.height - border; ++y) {
      for (int x = border; x < size.width - border; ++x) {
        const double got = code_at(image, component, x, y), wanted = expected(component, x, y);
        if (got == wanted || std::abs(got - wanted) <= tolerance) continue;
        return fmt::format("component {} at ({}, {}) of {}x{} is {}, not {}", component, x, y,
                           image.size().width, image.size().height, got, wanted);
      }
    }
  }
  return {};
}

Codes codes_of(const Image& image) {
  return [image](int component, int x, int y) { return code_at(image, component, x, y); };
}

}  // namespace seamline::test

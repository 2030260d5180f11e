#include <QFile>
#include <QImage>

#include "compute/device/convert.h"
#include "tests/device/exact_conversion.h"
#include "tests/support/devices.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

using namespace seamline;
using namespace seamline::test;
using enum PixelFormat;

namespace {

constexpr PixelFormat kPhases[] = {bayer_rggb8, bayer_bggr8, bayer_grbg8, bayer_gbrg8};

/// The component that a pixel records, going by the format's name.
int component_at(PixelFormat format, int x, int y) {
  const char letter = describe(format).name.at(std::size("bayer") + (y & 1) * 2 + (x & 1));
  return letter == 'r' ? 0 : letter == 'g' ? 1 : 2;
}

Image mosaic_of(const Codes& scene, const ImageFormat& format) {
  return make_picture(format,
                      [&](int, int x, int y) { return scene(component_at(format.pixels, x, y), x, y); });
}

/// The linear filters of Malvar, He and Cutler, for an 8-bit mosaic away from its borders.
Codes malvar(const Image& mosaic) {
  return [=](int component, int x, int y) {
    const auto at = [&](int dx, int dy) { return code_at(mosaic, 0, x + dx, y + dy); };
    const auto pair = [&](int dx, int dy) { return at(dx, dy) + at(-dx, -dy); };
    const int own = component_at(mosaic.format().pixels, x, y);
    const double corners = pair(1, 1) + pair(1, -1), far = pair(2, 0) + pair(0, 2);
    double sum = 8 * at(0, 0);
    if (own != component && own == 1) {
      const int dx = component_at(mosaic.format().pixels, x + 1, y) == component ? 1 : 0, dy = 1 - dx;
      sum = 5 * at(0, 0) + 4 * pair(dx, dy) - corners - pair(2 * dx, 2 * dy) + pair(2 * dy, 2 * dx) / 2;
    } else if (own != component) {
      sum = component == 1 ? 4 * at(0, 0) + 2 * (pair(1, 0) + pair(0, 1)) - far
                           : 6 * at(0, 0) + 2 * corners - 1.5 * far;
    }
    return std::clamp(std::round(sum / 8), 0.0, 255.0);
  };
}

double psnr(const Codes& got, const Codes& truth, Size size, int border) {
  double squares = 0, count = 0;
  for (int y = border; y < size.height - border; ++y) {
    for (int x = border; x < size.width - border; ++x) {
      for (int component = 0; component < 3; ++component, ++count) {
        squares += std::pow(got(component, x, y) - truth(component, x, y), 2);
      }
    }
  }
  return 10 * std::log10(255.0 * 255 * count / squares);
}

constexpr int kArea = 64;

double area_mean(const Image& image, int component, int left, int top) {
  double sum = 0;
  for (int i = 0; i < kArea * kArea; ++i) sum += code_at(image, component, left + i % kArea, top + i / kArea);
  return sum / (kArea * kArea);
}

/// In decibels.
double gain_over_malvar(const std::shared_ptr<Device>& device, const Codes& scene, Size size,
                        PixelFormat phase) {
  const Image mosaic = mosaic_of(scene, {size, phase});
  const double ours = psnr(codes_of(converted(device, mosaic, rgb24)), scene, size, 2);
  const double theirs = psnr(malvar(mosaic), scene, size, 2);
  qInfo("%s: %.2f dB, and Malvar %.2f dB", name_of(phase).c_str(), ours, theirs);
  return ours - theirs;
}

}  // namespace

class MosaicTest : public QObject {
  Q_OBJECT

 private slots:
  void a_flat_colour_is_developed_up_to_the_borders_data() { add_backend_rows(); }
  void a_flat_colour_is_developed_up_to_the_borders() {
    FETCH_DEVICE(device);
    for (const PixelFormat from : formats_of({ColourModel::bayer})) {
      const double unit = 1 << (describe(from).bits - 8);
      const ColourSpec sensor{.development = {.black = 10 * unit, .white = 210 * unit, .gains = {2, 1, 1.5}}};
      const double codes[] = {90, 110, 30}, colour[] = {0.8, 0.5, 0.15};
      int turn = static_cast<int>(from);
      for (const PixelFormat to : picture_formats()) {
        const Size size = std::array<Size, 5>{{{2, 2}, {3, 7}, {16, 2}, {45, 5}, {70, 4}}}.at(++turn % 5);
        const Image mosaic =
            mosaic_of([&](int component, int, int) { return codes[component] * unit; }, {size, from, sensor});
        const Image truth =
            make_picture({size, gbrpf32}, [&](int component, int, int) { return colour[component]; });
        VERIFY_MATCH(name_of(from) + " to " + name_of(to), converted(device, mosaic, to),
                     exact_conversion(truth, {size, to}), rounding_error(to));
      }
    }
  }

  void recorded_samples_pass_through_data() { add_backend_rows(); }
  void recorded_samples_pass_through() {
    FETCH_DEVICE(device);
    for (const PixelFormat format : formats_of({ColourModel::bayer})) {
      for (const Size size : {Size{1, 1}, {1, 6}, {531, 9}}) {
        const Image mosaic = noise({size, format}, 1);
        const Image got = converted(device, mosaic, rgb48);
        VERIFY_MATCH(
            name_of(format), got,
            [&](int component, int x, int y) {
              if (component != component_at(format, x, y)) return code_at(got, component, x, y);
              return code_at(mosaic, 0, x, y) * 65535 / describe(format).full_scale();
            },
            rounding_error(rgb48));
      }
    }
  }

  // A crop moves the strips' ends and changes the phase, and mirroring by hand must be what the borders do.
  void a_pixel_depends_only_on_its_surroundings_data() { add_backend_rows(); }
  void a_pixel_depends_only_on_its_surroundings() {
    FETCH_DEVICE(device);
    const Image mosaic = noise({{1101, 14}, bayer_rggb16}, 2);
    const Image plain = converted(device, mosaic, rgb48);
    const auto mirrored = [](int i, int length) { return length - 1 - std::abs(length - 1 - std::abs(i)); };
    for (int phase = 0; phase < 4; ++phase) {
      const int left = 10 + phase % 2, top = 10 + phase / 2;
      const PixelFormat format = std::array{bayer_rggb16, bayer_grbg16, bayer_gbrg16, bayer_bggr16}.at(phase);
      const Image framed = make_picture({{1123, 36}, format}, [&](int, int x, int y) {
        return code_at(mosaic, 0, mirrored(x - left, 1101), mirrored(y - top, 14));
      });
      const Image got = converted(device, framed, rgb48);
      VERIFY_MATCH(
          name_of(format), plain,
          [&](int component, int x, int y) { return code_at(got, component, x + left, y + top); }, 1);
      VERIFY_MATCH(name_of(format), converted(device, framed, yuv420p16),
                   exact_conversion(got, {got.size(), yuv420p16}), 1.1, 1);
    }
  }

  void edges_get_no_false_colour_data() { add_backend_rows(); }
  void edges_get_no_false_colour() {
    FETCH_DEVICE(device);
    for (const PixelFormat phase : kPhases) {
      for (const bool upright : {false, true}) {
        const Codes fence = [&](int, int x, int y) { return (upright ? x : y) % 5 < 2 ? 220 : 30; };
        VERIFY_MATCH(name_of(phase), converted(device, mosaic_of(fence, {{40, 40}, phase}), rgb24), fence, 1);
      }
    }
  }

  void noise_in_a_bright_channel_leaves_the_dark_ones_smooth_data() { add_backend_rows(); }
  void noise_in_a_bright_channel_leaves_the_dark_ones_smooth() {
    FETCH_DEVICE(device);
    const Image grain = noise({{64, 64}, gray8}, 3);
    const Codes petal = [&](int component, int x, int y) {
      return component == 0 ? 12000 + 4 * code_at(grain, 0, x, y) : 200;
    };
    const ColourSpec sensor{.transfer = Transfer::linear};
    const Image got =
        converted(device, mosaic_of(petal, {grain.size(), bayer_rggb14, sensor}), gbrp16, sensor);
    VERIFY_MATCH(
        "petal", got,
        [&](int component, int x, int y) { return component == 0 ? code_at(got, 0, x, y) : 800; }, 400);
  }

  void a_saturated_highlight_stays_white_data() { add_backend_rows(); }
  void a_saturated_highlight_stays_white() {
    FETCH_DEVICE(device);
    const ColourSpec sensor{.transfer = Transfer::linear, .development = {600, 15520, {1.949, 1, 1.344}}};
    const Image mosaic = make_picture({{8, 8}, bayer_grbg14, sensor}, [](int, int, int) { return 16383; });
    VERIFY_MATCH(
        "white", converted(device, mosaic, rgb24), [](int, int, int) { return 255; }, 0);
  }

  void kodak_photos_beat_malvar_by_two_decibels_data() { add_device_rows(); }
  void kodak_photos_beat_malvar_by_two_decibels() {
    REQUIRE_DATA();
    FETCH_DEVICE(device);
    for (const char* name : {"raw/kodim19.png", "raw/kodim23.png"}) {
      const QImage photo = QImage(data_path(name)).convertToFormat(QImage::Format_RGB888);
      QVERIFY(!photo.isNull());
      const Codes scene = [&](int component, int x, int y) {
        return photo.constScanLine(y)[3 * x + component];
      };
      for (const PixelFormat phase : kPhases) {
        QCOMPARE_GE(gain_over_malvar(device, scene, {photo.width(), photo.height()}, phase), 2);
      }
    }
  }

  // The files hold one photo, with the samples of each cell moved about, so only areas can be compared.
  void a_raw_photo_is_the_same_in_all_four_phases_data() { add_device_rows(); }
  void a_raw_photo_is_the_same_in_all_four_phases() {
    REQUIRE_DATA();
    FETCH_DEVICE(device);
    const ColourSpec sensor{.transfer = Transfer::linear, .development = {600, 15520, {1.949, 1, 1.344}}};
    Image first;
    for (const PixelFormat format : {bayer_rggb14, bayer_bggr14, bayer_grbg14, bayer_gbrg14}) {
      QFile file(data_path(
          QString::fromStdString("raw/bayer14/DSC_1339_768x512_" + name_of(format).substr(6, 4) + ".raw")));
      QVERIFY(file.open(QIODevice::ReadOnly));
      QByteArray bytes = file.readAll() + QByteArray(64, 0);
      const ImageView view =
          ImageView::packed({{768, 512}, format, sensor}, reinterpret_cast<std::uint8_t*>(bytes.data()));
      const Image got = converted(device, Image::borrow(view, {}), rgb24);
      if (!first) first = got;
      for (int y = 0; y < 512; y += kArea) {
        for (int x = 0; x < 768; x += kArea) {
          for (int i = 0; i < 3; ++i)
            QCOMPARE_LT(std::abs(area_mean(got, i, x, y) - area_mean(first, i, x, y)), 4);
        }
      }
      // A red petal.
      QCOMPARE_GT(area_mean(got, 0, 200, 330), 2 * area_mean(got, 2, 200, 330));
    }
  }

  void impossible_developments_are_refused() {
    const auto check = [](const Development& development) {
      check_conversion({{2, 2}, bayer_rggb10, {.development = development}}, {{2, 2}, rgb24});
    };
    VERIFY_REFUSED("black must lie below white, within 0 to 1023", check({.black = 600, .white = 15520}));
    VERIFY_REFUSED("black must lie below white", check({.black = 1023}));
    VERIFY_REFUSED("a Bayer gain is 0", check({.gains = {1, 0, 1}}));
    VERIFY_REFUSED("a Bayer gain is nan", check({.gains = {NAN, 1, 1}}));
  }
};

QTEST_GUILESS_MAIN(MosaicTest)
#include "mosaic_test.moc"

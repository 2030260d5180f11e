// Grey, RGB and YUV: every format and every pair of them.
#include "compute/device/convert.h"

#include <random>

#include "tests/device/exact_conversion.h"
#include "tests/device/swscale.h"
#include "tests/support/devices.h"
#include "tests/support/scratch.h"

using namespace seamline;
using namespace seamline::test;
using enum PixelFormat;

namespace {

constexpr ColourSpec kFullRange{.range = ColourRange::full};

std::string pair_name(PixelFormat from, PixelFormat to) {
  return name_of(from) + " to " + name_of(to);
}

/// White, yellow, cyan, green, magenta, red, blue and black.
constexpr int kBarColours[8][3] = {{1, 1, 1}, {1, 1, 0}, {0, 1, 1}, {0, 1, 0},
                                   {1, 0, 1}, {1, 0, 0}, {0, 0, 1}, {0, 0, 0}};
constexpr int kBarWidth = 8;

struct Bars {
  ColourSpec colour;
  int bits;
  int codes[3][8];
};

/// The 100% bars of BT.601, SMPTE RP 219 and BT.2111, and JFIF's.
const Bars kBars[] = {
    {{.matrix = ColourMatrix::bt601},
     8,
     {{235, 210, 170, 145, 106, 81, 41, 16},
      {128, 16, 166, 54, 202, 90, 240, 128},
      {128, 146, 16, 34, 222, 240, 110, 128}}},
    {{.matrix = ColourMatrix::bt709},
     8,
     {{235, 219, 188, 173, 78, 63, 32, 16},
      {128, 16, 154, 42, 214, 102, 240, 128},
      {128, 138, 16, 26, 230, 240, 118, 128}}},
    {{.matrix = ColourMatrix::bt601, .range = ColourRange::full},
     8,
     {{255, 226, 179, 150, 105, 76, 29, 0},
      {128, 1, 171, 44, 212, 85, 255, 128},
      {128, 149, 1, 21, 235, 255, 107, 128}}},
    {{.matrix = ColourMatrix::bt601},
     10,
     {{940, 840, 678, 578, 426, 326, 164, 64},
      {512, 64, 663, 215, 809, 361, 960, 512},
      {512, 585, 64, 137, 887, 960, 439, 512}}},
    {{.matrix = ColourMatrix::bt709},
     10,
     {{940, 877, 754, 691, 313, 250, 127, 64},
      {512, 64, 615, 167, 857, 409, 960, 512},
      {512, 553, 64, 105, 919, 960, 471, 512}}},
    {{.matrix = ColourMatrix::bt2020},
     10,
     {{940, 888, 710, 658, 346, 294, 116, 64},
      {512, 64, 637, 189, 835, 387, 960, 512},
      {512, 548, 64, 100, 924, 960, 476, 512}}},
};

Image bars_in(PixelFormat format, const Bars& bars) {
  const ImageFormat shape{{8 * kBarWidth, 4}, format, bars.colour};
  return make_picture(shape, [&](int component, int x, int) {
    const int bar = x * 8 / shape.component_size(component).width;
    if (describe(format).model != ColourModel::rgb) return bars.codes[component][bar];
    return (component == 3 ? 1 : kBarColours[bar][component]) * describe(format).full_scale();
  });
}

/// The expected codes in the middle of each bar, and the picture's own near the bars' edges.
Codes middles(const Image& expected, const Image& got) {
  return [=](int component, int x, int y) {
    const int width = got.format().component_size(component).width / 8;
    return code_at(x % width == width / 2 ? expected : got, component, x, y);
  };
}

/// Smooth, so that filters of different shapes agree on it.
Image waves(Size size) {
  return make_picture({size, rgb24}, [](int component, int x, int y) {
    return 128 + 100 * std::sin(x * 0.035 * (component + 1) + y * 0.05 * (component - 1.5) + component);
  });
}

}  // namespace

class ConvertTest : public QObject {
  Q_OBJECT

 private slots:
  void every_pair_is_rounded_once_data() { add_backend_rows(); }
  void every_pair_is_rounded_once() {
    FETCH_DEVICE(device);
    // The wide ones span several strips of every back end.
    const Size sizes[] = {{1, 1},  {2, 2},  {3, 5},   {1, 8},   {37, 7},
                          {64, 4}, {6, 35}, {130, 3}, {515, 3}, {1090, 2}};
    std::mt19937 random(static_cast<unsigned>(device->backend()));
    const auto any_colour = [&] {
      return ColourSpec{static_cast<ColourMatrix>(random() % 3), static_cast<ColourRange>(random() % 2),
                        static_cast<ChromaSiting>(random() % 3)};
    };
    for (const PixelFormat from : picture_formats()) {
      for (const PixelFormat to : picture_formats()) {
        const ColourSpec colour = any_colour();
        const Size size = sizes[random() % std::size(sizes)];
        const Image source = noise({size, from, colour}, random(), static_cast<int>(random() % 4));
        ColourSpec other = any_colour();
        // Between subsampled formats the luma's correction takes nearby chroma, which noise would expose.
        if (describe(from).chroma_shift_x + describe(to).chroma_shift_x == 2) other.matrix = colour.matrix;
        for (const ColourSpec& wanted : {colour, other}) {
          VERIFY_MATCH(pair_name(from, to), converted(device, source, to, wanted),
                       exact_conversion(source, {size, to, wanted}), rounding_error(to));
        }
      }
    }
  }

  void colour_bars_have_their_published_codes_data() { add_backend_rows(); }
  void colour_bars_have_their_published_codes() {
    FETCH_DEVICE(device);
    for (const Bars& bars : kBars) {
      for (const PixelFormat yuv : formats_of({ColourModel::yuv})) {
        if (describe(yuv).bits != bars.bits) continue;
        const Image published = bars_in(yuv, bars);
        for (const PixelFormat rgb : formats_of({ColourModel::rgb})) {
          const Image colours = bars_in(rgb, bars);
          const Image encoded = converted(device, colours, yuv, bars.colour);
          VERIFY_MATCH(pair_name(rgb, yuv), encoded, middles(published, encoded), 0);
          const Image decoded = converted(device, published, rgb);
          // The published codes are rounded, by up to half a step each.
          VERIFY_MATCH(pair_name(yuv, rgb), decoded, middles(colours, decoded),
                       1.7 * describe(rgb).full_scale() / describe(yuv).full_scale() + rounding_error(rgb));
        }
      }
    }
  }

  void one_matrix_becomes_another_data() { add_backend_rows(); }
  void one_matrix_becomes_another() {
    FETCH_DEVICE(device);
    for (const Bars& before : kBars) {
      for (const Bars& after : kBars) {
        for (const PixelFormat from : formats_of({ColourModel::yuv})) {
          for (const PixelFormat to : formats_of({ColourModel::yuv})) {
            if (describe(from).bits != before.bits || describe(to).bits != after.bits) continue;
            const Image got = converted(device, bars_in(from, before), to, after.colour);
            VERIFY_MATCH(pair_name(from, to), got, middles(bars_in(to, after), got),
                         after.bits > before.bits ? 3 : 1);
          }
        }
      }
    }
  }

  // This also holds the table itself, through which the other tests read and write, to FFmpeg's.
  void ffmpeg_agrees_on_every_format_data() { add_backend_rows(); }
  void ffmpeg_agrees_on_every_format() {
    FETCH_DEVICE(device);
    const auto cpu = Device::open(DeviceChoice::cpu);
    const auto by_ffmpeg = [&](const Image& from, const ImageFormat& format) {
      Image to = Image::allocate(cpu, format);
      swscale(from.format(), format, SwscaleMode::accurate)(from.view(), to.view());
      return to;
    };
    int known = 0;
    for (const PixelFormat format : picture_formats()) {
      if (!swscale_knows(format)) continue;
      ++known;
      const PixelFormatInfo& info = describe(format);
      for (int i = 0; i < 6; ++i) {
        // FFmpeg takes all grey as full range.
        const ColourSpec colour{static_cast<ColourMatrix>(i % 3), i < 3 && info.model != ColourModel::grey
                                                                      ? ColourRange::limited
                                                                      : ColourRange::full};
        // It takes some RGB to RGB by way of YUV, so both ends must name one matrix.
        const Image scene = waves({64, 18}).with_colour({.matrix = colour.matrix});
        const Image theirs = by_ffmpeg(scene, {scene.size(), format, colour});
        VERIFY_MATCH(pair_name(rgb24, format), converted(device, scene, format, colour), codes_of(theirs),
                     1.3 / 255 * info.full_scale(), 1);
        VERIFY_MATCH(pair_name(format, rgb24), converted(device, theirs, rgb24),
                     codes_of(by_ffmpeg(theirs, scene.format())), 2, 2);
      }
    }
    QCOMPARE(known, static_cast<int>(picture_formats().size()) - 2);  // It lacks YV12 and RGB210.
  }

  void yv12_stores_v_before_u_data() { add_backend_rows(); }
  void yv12_stores_v_before_u() {
    FETCH_DEVICE(device);
    const Image red =
        make_picture({{2, 2}, rgb24}, [](int component, int, int) { return component == 0 ? 255 : 0; });
    const Image got = converted(device, red, yv12);
    QCOMPARE(*got.view().row(1, 0), 240);
    QCOMPARE(*got.view().row(2, 0), 102);
  }

  void an_odd_row_of_pairs_ends_with_its_last_pixel_twice_data() { add_backend_rows(); }
  void an_odd_row_of_pairs_ends_with_its_last_pixel_twice() {
    FETCH_DEVICE(device);
    for (const PixelFormat from : {gray8, rgb24, nv12, yuv422p, yuv422p10}) {
      const Image got = converted(device, noise({{67, 2}, from}, 1), uyvy422);
      QCOMPARE(code_at(got, 0, 67, 1), code_at(got, 0, 66, 1));
    }
  }

  void rgb210_has_signed_fields_and_coverage_data() { add_backend_rows(); }
  void rgb210_has_signed_fields_and_coverage() {
    FETCH_DEVICE(device);
    const auto word = [](int red, int green, int blue, unsigned covered) {
      return (red & 1023) | (green & 1023) << 10 | (blue & 1023) << 20 | covered << 31;
    };
    std::array<std::uint32_t, 32> words{word(1, 2, 3, 1), word(-1, 256, 511, 1),
                                        word(300, -512, 255, 1) | 1 << 30, word(9, 9, 9, 0)};
    const Image packed =
        Image::borrow(ImageView::packed({{4, 1}, rgb210}, reinterpret_cast<std::uint8_t*>(words.data())), {});
    const Image shown = converted(device, packed, rgba);
    const int expected[4][4] = {{1, 2, 3, 255}, {0, 255, 255, 255}, {255, 0, 255, 255}, {0, 0, 0, 0}};
    VERIFY_MATCH(
        "read", shown, [&](int component, int x, int) { return expected[x][component]; }, 0);

    const Image again = converted(device, shown, rgb210);
    std::array<std::uint32_t, 4> written{};
    std::memcpy(written.data(), again.view().row(0, 0), sizeof written);
    QCOMPARE(written, (std::array{word(1, 2, 3, 1), word(0, 255, 255, 1), word(255, 0, 255, 1), 0U}));
  }

  void every_level_survives_a_format_that_can_hold_it_data() { add_backend_rows(); }
  void every_level_survives_a_format_that_can_hold_it() {
    FETCH_DEVICE(device);
    for (const PixelFormat format : {gray8, gray10, gray12, gray16}) {
      const PixelFormatInfo& info = describe(format);
      const Image ramp = make_picture({{256, 1 << (info.bits - 8)}, format, kFullRange},
                                      [](int, int x, int y) { return 256 * y + x; });
      for (const PixelFormat between : picture_formats()) {
        if (describe(between).bits < info.bits) continue;
        VERIFY_MATCH(pair_name(format, between),
                     converted(device, converted(device, ramp, between, kFullRange), format, kFullRange),
                     codes_of(ramp), 0);
      }
    }
  }

  void packing_only_moves_samples_data() { add_backend_rows(); }
  void packing_only_moves_samples() {
    FETCH_DEVICE(device);
    const Image planes = noise({{70, 5}, yuv422p}, 1);
    for (const PixelFormat format : {uyvy422, yuyv422}) {
      const Image packed = converted(device, planes, format);
      VERIFY_MATCH(pair_name(yuv422p, format), packed, codes_of(planes), 0);
      VERIFY_MATCH(pair_name(format, yuv422p), converted(device, packed, yuv422p), codes_of(planes), 0);
    }
  }

  void ten_bit_video_survives_sixteen_bit_rgb_data() { add_backend_rows(); }
  void ten_bit_video_survives_sixteen_bit_rgb() {
    FETCH_DEVICE(device);
    const Image ramp = make_picture({{877, 2}, p010},
                                    [](int component, int x, int) { return component == 0 ? 64 + x : 512; });
    for (const PixelFormat rgb : {rgb48, rgba64, gbrp10, gbrp16, gbrpf32}) {
      VERIFY_MATCH(name_of(rgb), converted(device, converted(device, ramp, rgb), p010), codes_of(ramp), 0);
    }
  }

  void wild_floats_stay_in_their_channel_data() { add_backend_rows(); }
  void wild_floats_stay_in_their_channel() {
    FETCH_DEVICE(device);
    const double reds[] = {NAN, INFINITY, -INFINITY, 3e38, -2, 7};
    const Image wild = make_picture(
        {{6, 1}, gbrpf32}, [&](int component, int x, int) { return component == 0 ? reds[x] : 0.2; });
    const int shown[] = {0, 255, 0, 255, 0, 255};
    VERIFY_MATCH(
        "rgb24", converted(device, wild, rgb24),
        [&](int component, int x, int) { return component == 0 ? shown[x] : 51; }, 0);
    QCOMPARE(code_at(converted(device, wild, gbrapf32), 0, 5, 0), 7);
  }

  void impossible_conversions_are_refused() {
    const auto check = [](PixelFormat from, PixelFormat to) {
      check_conversion({{2, 2}, from}, {{2, 2}, to});
    };
    VERIFY_REFUSED("bayer_rggb8 can be read but not written", check(rgb24, bayer_rggb8));
    VERIFY_REFUSED("nv12 is a picture and cannot become depth-mm", check(nv12, depth_mm));
  }
};

QTEST_GUILESS_MAIN(ConvertTest)
#include "convert_test.moc"

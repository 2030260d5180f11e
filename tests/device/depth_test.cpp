#include <random>

#include "tests/device/pictures.h"
#include "tests/support/devices.h"

using namespace seamline;
using namespace seamline::test;
using enum PixelFormat;

namespace {

int fold(int millimetres) {
  const int phase = millimetres % 512;
  return phase < 256 ? phase : 511 - phase;
}

/// Each 2x2 cell is flat, and together they hold every depth from 0 to 65535 mm.
int millimetres_at(int x, int y) {
  return y / 2 * 256 + x / 2;
}

Image every_depth() {
  return make_picture({{512, 512}, depth_m}, [](int, int x, int y) { return millimetres_at(x, y) / 1000.0; });
}

int depth_at(int x, int y) {
  return std::min(millimetres_at(x, y), 65279);
}

}  // namespace

class DepthTest : public QObject {
  Q_OBJECT

 private slots:
  void metres_become_rounded_millimetres_data() { add_backend_rows(); }
  void metres_become_rounded_millimetres() {
    FETCH_DEVICE(device);
    const double metres[] = {1.2344, 1.2346, 65.535, 900, INFINITY, -INFINITY, NAN, -1, 3e38};
    const double millimetres[] = {1234, 1235, 65535, 65535, 0, 0, 0, 0, 65535};
    for (const PixelFormat format : {depth_m, grayf32}) {
      const Image got = converted(
          device, make_picture({{9, 3}, format}, [&](int, int x, int) { return metres[x]; }), depth_mm);
      VERIFY_MATCH(
          name_of(format), got, [&](int, int x, int) { return millimetres[x]; }, 0);
      VERIFY_MATCH(
          name_of(format), converted(device, got, format),
          [&](int, int x, int) { return millimetres[x] == 0 ? INFINITY : millimetres[x] / 1000; }, 2e-5);
    }
  }

  void every_millimetre_is_folded_and_unfolded_data() { add_backend_rows(); }
  void every_millimetre_is_folded_and_unfolded() {
    FETCH_DEVICE(device);
    const Image folded = converted(device, every_depth(), depth_yuv420);
    VERIFY_MATCH(
        "folded", folded,
        [](int component, int x, int y) {
          return component == 0 ? depth_at(x, y) / 256
                                : fold(depth_at(2 * x, 2 * y) + (component == 2 ? 384 : 0));
        },
        0);
    VERIFY_MATCH(
        "unfolded", converted(device, folded, depth_mm), [](int, int x, int y) { return depth_at(x, y); }, 0);
    VERIFY_MATCH(
        "in metres", converted(device, folded, depth_m),
        [](int, int x, int y) { return depth_at(x, y) / 1000.0; }, 2e-5);
  }

  void chroma_is_the_mean_of_the_valid_pixels_data() { add_backend_rows(); }
  void chroma_is_the_mean_of_the_valid_pixels() {
    FETCH_DEVICE(device);
    const int depths[2][5] = {{1030, 1031, 1040, 0, 1100}, {1030, 1031, 0, 1050, 1104}};
    const Image folded =
        converted(device, make_picture({{5, 2}, depth_mm}, [&](int, int x, int y) { return depths[y][x]; }),
                  depth_yuv420);
    const int chroma[2][3] = {{7, 21, 78}, {121, 106, 49}};
    VERIFY_MATCH(
        "folded", folded,
        [&](int component, int x, int y) {
          return component > 0 ? chroma[component - 1][x] : depths[y][x] == 0 ? 255 : 4;
        },
        0);
    QCOMPARE(code_at(converted(device, folded, depth_m), 0, 3, 0), INFINITY);
    QCOMPARE(code_at(converted(device, folded, depth_mm), 0, 3, 0), 0);
  }

  void a_codecs_noise_costs_millimetres_data() { add_backend_rows(); }
  void a_codecs_noise_costs_millimetres() {
    FETCH_DEVICE(device);
    const Image folded = converted(device, every_depth(), depth_yuv420);
    std::mt19937 random(1);
    const Image noisy = make_picture(folded.format(), [&](int component, int x, int y) {
      return code_at(folded, component, x, y) + (component == 0 ? 0 : static_cast<int>(random() % 7) - 3);
    });
    VERIFY_MATCH(
        "noisy", converted(device, noisy, depth_mm), [](int, int x, int y) { return depth_at(x, y); }, 3);
  }

  void a_step_in_depth_stays_within_its_luma_data() { add_backend_rows(); }
  void a_step_in_depth_stays_within_its_luma() {
    FETCH_DEVICE(device);
    std::mt19937 random(2);
    const Image rough =
        make_picture({{201, 99}, depth_mm}, [&](int, int, int) { return 1 + random() % 65279; });
    VERIFY_MATCH("rough", converted(device, converted(device, rough, depth_yuv420), depth_mm),
                 codes_of(rough), 383);
  }

  void as_a_picture_near_is_bright_data() { add_backend_rows(); }
  void as_a_picture_near_is_bright() {
    FETCH_DEVICE(device);
    const double metres[] = {0.5, 2, 8, INFINITY}, greys[] = {0.8, 0.5, 0.2, 0};
    const Image depth = make_picture({{8, 3}, depth_m}, [&](int, int x, int) { return metres[x / 2]; });
    for (const PixelFormat from : formats_of({ColourModel::depth})) {
      for (const PixelFormat to : picture_formats()) {
        if (to == grayf32) continue;
        const Image shown = converted(device, converted(device, converted(device, depth, from), to), gray8,
                                      {.range = ColourRange::full});
        VERIFY_MATCH(
            name_of(from) + " to " + name_of(to), shown, [&](int, int x, int) { return 255 * greys[x / 2]; },
            1);
      }
    }
  }
};

QTEST_GUILESS_MAIN(DepthTest)
#include "depth_test.moc"

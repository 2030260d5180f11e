// Transfer curves, gamuts and tone mapping.
#include "tests/device/pictures.h"
#include "tests/support/devices.h"

using namespace seamline;
using namespace seamline::test;
using enum PixelFormat;
using enum Transfer;

namespace {

using Colour = std::array<double, 3>;
constexpr double kWhiteNits = 203;

ColourSpec wide(Transfer transfer) {
  return {.matrix = ColourMatrix::bt2020, .transfer = transfer, .primaries = Primaries::bt2020};
}

Colour relit(const std::shared_ptr<Device>& device, Colour colour, const ColourSpec& from,
             const ColourSpec& to) {
  const Image source =
      make_picture({{1, 1}, gbrpf32, from}, [&](int component, int, int) { return colour.at(component); });
  const Image got = converted(device, source, gbrpf32, to);
  return {code_at(got, 0, 0, 0), code_at(got, 1, 0, 0), code_at(got, 2, 0, 0)};
}

Colour grey(double level) {
  return {level, level, level};
}

}  // namespace

#define VERIFY_COLOUR(got, tolerance, ...)                                                                  \
  do {                                                                                                      \
    const Colour actual = (got), wanted = __VA_ARGS__;                                                      \
    for (int c = 0; c < 3; ++c) {                                                                           \
      QVERIFY2(std::abs(actual.at(c) - wanted.at(c)) <= (tolerance),                                        \
               qPrintable(QString("channel %1 is %2, not %3").arg(c).arg(actual.at(c)).arg(wanted.at(c)))); \
    }                                                                                                       \
  } while (false)

class LightTest : public QObject {
  Q_OBJECT

 private slots:
  // From IEC 61966-2-1, and ITU-R BT.2100 and BT.2408. HLG is shown at 1000 nits.
  void curves_pass_through_their_published_points_data() { add_backend_rows(); }
  void curves_pass_through_their_published_points() {
    FETCH_DEVICE(device);
    const struct {
      Transfer transfer;
      double signal, nits;
    } points[] = {{sdr, 0.04045, 0.0031308 * kWhiteNits},
                  {sdr, 0.5, 0.21404 * kWhiteNits},
                  {sdr, 1, kWhiteNits},
                  {pq, 0.14995, 1},
                  {pq, 0.50808, 100},
                  {pq, 0.58069, 203},
                  {pq, 0.75183, 1000},
                  {pq, 1, 10000},
                  {hlg, 0.5, 50.697},
                  {hlg, 0.75, 203.15},
                  {hlg, 1, 1000}};
    for (const auto& [transfer, signal, nits] : points) {
      const double light = nits / kWhiteNits;
      VERIFY_COLOUR(relit(device, grey(signal), wide(transfer), wide(linear)), 5e-4 * light, grey(light));
      VERIFY_COLOUR(relit(device, grey(light), wide(linear), wide(transfer)), 1e-4, grey(signal));
    }
  }

  void gamuts_follow_bt2087_data() { add_backend_rows(); }
  void gamuts_follow_bt2087() {
    FETCH_DEVICE(device);
    VERIFY_COLOUR(relit(device, {1, 0, 0}, {.transfer = linear}, wide(linear)), 1e-4,
                  {0.6274, 0.0691, 0.0164});
    VERIFY_COLOUR(relit(device, {0, 1, 0}, {.transfer = linear}, wide(linear)), 1e-4,
                  {0.3293, 0.9195, 0.0880});
    VERIFY_COLOUR(relit(device, {0, 0, 1}, wide(linear), {.transfer = linear}), 1e-4,
                  {-0.0728, -0.0083, 1.1187});
  }

  // BT.2111's bars hold BT.709's primaries at reference white. These are its 10-bit codes.
  void sdr_enters_hdr_at_reference_white_data() { add_backend_rows(); }
  void sdr_enters_hdr_at_reference_white() {
    FETCH_DEVICE(device);
    const auto signal = [](double red, double green, double blue) {
      return Colour{(red - 64) / 876, (green - 64) / 876, (blue - 64) / 876};
    };
    VERIFY_COLOUR(relit(device, grey(1), {}, wide(hlg)), 1e-3, grey(0.75));
    VERIFY_COLOUR(relit(device, grey(1), {}, wide(pq)), 1e-3, grey(0.58));
    VERIFY_COLOUR(relit(device, {1, 0, 0}, {}, wide(pq)), 1.5e-3, signal(531, 351, 257));
    VERIFY_COLOUR(relit(device, {0, 1, 0}, {}, wide(pq)), 1.5e-3, signal(474, 565, 368));
  }

  void ten_bits_survive_linear_light_data() { add_backend_rows(); }
  void ten_bits_survive_linear_light() {
    FETCH_DEVICE(device);
    for (const Transfer transfer : {sdr, pq, hlg}) {
      const Image codes = make_picture({{1024, 3}, gbrp10, wide(transfer)}, [](int component, int x, int y) {
        return component == y ? x : 1023 - x / (component + 1);
      });
      const Image light = converted(device, codes, gbrpf32, wide(linear));
      VERIFY_MATCH(std::to_string(static_cast<int>(transfer)),
                   converted(device, light, gbrp10, wide(transfer)), codes_of(codes), 0);
    }
  }

  void tone_mapping_keeps_mid_tones_and_rolls_off_highlights_data() { add_backend_rows(); }
  void tone_mapping_keeps_mid_tones_and_rolls_off_highlights() {
    FETCH_DEVICE(device);
    for (const Transfer transfer : {pq, hlg}) {
      const auto shown = [&](Colour light) {
        return relit(device, relit(device, light, {.transfer = linear}, wide(transfer)), wide(transfer), {});
      };
      VERIFY_COLOUR(shown(grey(0)), 1e-4, grey(0));
      VERIFY_COLOUR(shown(grey(0.18)), 1e-3, grey(0.4614));
      // The light skin of a ColorChecker, which is (194, 150, 130) in sRGB, a stop down.
      VERIFY_COLOUR(shown({0.2697, 0.1525, 0.1116}), 2e-3, {0.556, 0.427, 0.368});
      VERIFY_COLOUR(shown(grey(1000 / kWhiteNits)), 1e-3, grey(1));
      VERIFY_COLOUR(shown(grey(1)), 0.05, grey(0.88));

      double before = -1;
      for (double light = 0.001; light < 1000 / kWhiteNits; light *= 1.2) {
        const Colour level = shown(grey(light));
        VERIFY_COLOUR(level, 1e-3, grey(level[1]));
        QVERIFY(level[1] > before);
        before = level[1];
      }
      // Clipping each channel would turn a bright orange yellow.
      const Colour orange = relit(device, shown({2, 1, 0}), {}, {.transfer = linear});
      QVERIFY(std::abs(orange[1] / orange[0] - 0.5) < 0.02);
    }
  }

  void every_format_is_relit_alike_data() { add_backend_rows(); }
  void every_format_is_relit_alike() {
    FETCH_DEVICE(device);
    const Colour skin{0.45, 0.4, 0.36};
    const Colour expected = relit(device, skin, wide(hlg), {});
    const Image flat = make_picture({{7, 5}, gbrpf32, wide(hlg)},
                                    [&](int component, int, int) { return skin.at(component); });
    for (const PixelFormat format : formats_of({ColourModel::rgb, ColourModel::yuv})) {
      const Image read = converted(device, converted(device, flat, format, wide(hlg)), gbrpf32);
      const Image written = converted(device, converted(device, flat, format), gbrpf32);
      for (const Image& got : {read, written}) {
        VERIFY_MATCH(
            name_of(format), got, [&](int component, int, int) { return expected.at(component); },
            3.0 / std::max(describe(format).full_scale(), describe(format).is_float() ? 65535 : 0));
      }
    }
  }

  void light_past_white_is_clipped_for_sdr_data() { add_backend_rows(); }
  void light_past_white_is_clipped_for_sdr() {
    FETCH_DEVICE(device);
    VERIFY_COLOUR(relit(device, {INFINITY, -3, NAN}, {.transfer = linear}, {}), 1e-6, {1, 0, 0});
    VERIFY_COLOUR(relit(device, grey(1e30), {}, wide(pq)), 1e-4, grey(1));
  }
};

QTEST_GUILESS_MAIN(LightTest)
#include "light_test.moc"

#include "compute/jobs/raw_guess/raw_guess.h"

#include <random>

#include "compute/demo/demo.h"
#include "compute/demo/film.h"
#include "compute/jobs/raw_guess/mosaic_levels.h"
#include "compute/media/read/source_info.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

using namespace seamline;

namespace {

/// In no list of common sizes, so that only the content can tell.
constexpr Size kSize{372, 228};
constexpr int kFrames = 4;

QString text_of(const RawGuess& guess) {
  const FormatOverride& format = guess.format;
  return QString::fromStdString(
      fmt::format("{} {}x{} stride {} header {} frames {}", describe(*format.pixels).name, format.size->width,
                  format.size->height, format.stride_bytes, format.header_bytes, guess.frames));
}

QStringList guesses_of(const std::filesystem::path& file, int count) {
  QStringList texts;
  for (const RawGuess& guess : guess_raw(file, count)) texts << text_of(guess);
  return texts;
}

}  // namespace

class RawGuessTest : public QObject {
  Q_OBJECT

  test::Scratch scratch_;
  std::string rgba_;  ///< A slow pan over the demo's courtyard.

  std::string as_format(const QString& pixels, int frames) {
    return test::ffmpeg({"-f", "rawvideo", "-pix_fmt", "rgba", "-s", "372x228", "-i",
                         QString::fromStdString(scratch_.write("pan.rgba", rgba_)), "-frames:v",
                         QString::number(frames), "-f", "rawvideo", "-pix_fmt", pixels, "-"})
        .toStdString();
  }

  /// The first frame as a 12-bit sensor sees it, with red at (red_x, red_y), black at 200, and weak red and
  /// blue.
  [[nodiscard]] std::string as_mosaic(int red_x, int red_y) const {
    constexpr std::array kResponse{0.5, 1.0, 0.7};
    std::string bytes;
    for (int y = 0; y < kSize.height; ++y) {
      for (int x = 0; x < kSize.width; ++x) {
        const int channel = ((x ^ red_x) & 1) + ((y ^ red_y) & 1);
        const double light =
            std::pow(static_cast<std::uint8_t>(rgba_[4 * (y * kSize.width + x) + channel]) / 255.0, 2.2);
        const auto code = std::lround(200 + 3800 * kResponse.at(channel) * light);
        bytes += {static_cast<char>(code & 255), static_cast<char>(code >> 8)};
      }
    }
    return bytes;
  }

 private slots:
  void initTestCase() {
    for (int frame = 0; frame < kFrames; ++frame) {
      const Output output{kSize, Projection::rectilinear, {0.3 * frame, 0.0, 0.0}, 70.0};
      const demo::Picture picture = demo::film_panorama(demo::rig(), output, {frame, demo::kFrameRate});
      rgba_.append(picture.rgba.begin(),
                   picture.rgba.begin() + std::ptrdiff_t{4} * kSize.width * kSize.height);
    }
  }

  void finds_what_ffmpeg_wrote_data() {
    QTest::addColumn<QString>("pixels");
    for (const char* name : {"yuv420p", "nv12", "yuyv422", "uyvy422", "rgb24", "rgba", "gray", "yuv422p",
                             "yuv444p", "p010le", "yuv420p10le", "gray12le"}) {
      QTest::newRow(name) << name;
    }
  }
  void finds_what_ffmpeg_wrote() {
    REQUIRE_PROGRAM("ffmpeg");
    QFETCH(QString, pixels);
    for (const int frames : {1, kFrames}) {
      QCOMPARE(guesses_of(scratch_.write("a.raw", as_format(pixels, frames)), 1),
               {QString("%1 372x228 stride 0 header 0 frames %2").arg(pixels).arg(frames)});
    }
  }

  void offers_both_orders_of_the_colours_unless_the_name_tells() {
    REQUIRE_PROGRAM("ffmpeg");
    const std::string bytes = as_format("bgr24", 1);
    const QString truth = "bgr24 372x228 stride 0 header 0 frames 1";
    QVERIFY(guesses_of(scratch_.write("a.raw", bytes), 2).contains(truth));
    QCOMPARE(guesses_of(scratch_.write("Cam 1 BGR24.raw", bytes), 1), {truth});
  }

  void finds_padding_and_headers() {
    REQUIRE_PROGRAM("ffmpeg");
    const std::string bytes = as_format("nv12", kFrames);
    std::string padded;
    for (std::size_t row = 0; row < bytes.size(); row += kSize.width) {
      padded += bytes.substr(row, kSize.width) + std::string(512 - kSize.width, '\0');
    }
    QCOMPARE(guesses_of(scratch_.write("a.raw", padded), 1), {"nv12 372x228 stride 512 header 0 frames 4"});
    for (const int header : {54, 4096}) {
      QCOMPARE(guesses_of(scratch_.write("a.raw", std::string(header, 'h') + bytes), 1),
               {QString("nv12 372x228 stride 0 header %1 frames 4").arg(header)});
    }
  }

  void finds_a_mosaics_depth_and_greens() {
    for (const PixelFormatInfo& info : pixel_formats()) {
      if (info.model != ColourModel::bayer || info.bits != 12) continue;
      const QStringList guesses = guesses_of(scratch_.write("a.raw", as_mosaic(info.red_x, info.red_y)), 2);
      QVERIFY2(guesses.contains(text_of({{info.format, kSize}, 1})), qPrintable(guesses.join("; ")));
    }
  }

  void measures_a_grey_ramp_with_a_hot_pixel() {
    std::vector<std::uint16_t> codes;
    for (int y = 0; y < 128; ++y) {
      // Green and red, then blue and green.
      const std::array response = y % 2 == 0 ? std::array{1.0, 0.5} : std::array{0.8, 1.0};
      for (int x = 0; x < 202; ++x) codes.push_back(std::lround(200 + 30 * response.at(x % 2) * (x >> 1)));
    }
    codes[0] = 4095;
    const Development levels = measure_levels(ImageView::packed(
        {{202, 128}, PixelFormat::bayer_grbg12}, reinterpret_cast<std::uint8_t*>(codes.data())));
    QVERIFY(levels == (Development{200, 3200, {2, 1, 1.25}}));
  }

  void reads_a_real_sensor() {
    REQUIRE_DATA();
    for (const QString phase : {"rggb", "bggr", "grbg", "gbrg"}) {
      const std::filesystem::path file =
          test::data_path("raw/bayer14/DSC_1339_768x512_" + phase + ".raw").toStdString();
      const QString truth = "bayer_" + phase + "14le 768x512 stride 0 header 0 frames 1";
      QVERIFY(guesses_of(scratch_.write("a.raw", test::contents_of(file)), 2).contains(truth));
      const RawGuess guess = guess_raw(file, 1).at(0);
      QCOMPARE(text_of(guess), truth);
      QVERIFY(guess.format.transfer == Transfer::linear);
      QVERIFY2(std::abs(guess.format.black_level - 600) < 60,
               qPrintable(QString::number(guess.format.black_level)));
    }
  }

  void a_blank_file_goes_by_its_length() {
    const auto file = scratch_.write("a.yuv", std::string(std::size_t{1280} * 720 * 3 / 2, '\x80'));
    QCOMPARE(guesses_of(file, 1), {"yuv420p 1280x720 stride 0 header 0 frames 1"});
  }

  void every_guess_opens_whatever_the_bytes() {
    std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    int offered = 0;
    for (const int length : {0, 1, 2, 129, 256, 1031, 4096, 6001, 76800, 100003}) {
      for (const unsigned levels : {1U, 3U, 256U}) {
        std::string bytes(length, '\0');
        for (char& byte : bytes) byte = static_cast<char>(random() % levels);
        const auto file = scratch_.write(levels == 3 ? "16x16 99999999999x9.raw" : "32000x32000.raw", bytes);
        for (const RawGuess& guess : guess_raw(file, 20)) {
          QCOMPARE(probe({.files = {file}, .format = guess.format}).frame_count(), guess.frames);
          ++offered;
        }
      }
    }
    QVERIFY(offered > 100);
  }

  void refuses_what_is_no_file_and_stops_when_asked() {
    VERIFY_REFUSED("missing.raw", guess_raw(scratch_ / "missing.raw", 1));
    VERIFY_REFUSED("cannot read", guess_raw(scratch_.path(), 1));
    std::stop_source stop;
    stop.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled,
                             std::ignore = guess_raw(scratch_.write("a.raw", rgba_), 1, {stop.get_token()}));
  }
};

QTEST_GUILESS_MAIN(RawGuessTest)
#include "raw_guess_test.moc"

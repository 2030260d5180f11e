// Sound keeps its place beside the pictures.
#include <cmath>

#include "compute/media/read/sound_reader.h"
#include "tests/media/media_folder.h"

using namespace seamline;
using namespace seamline::test;

namespace {

/// A rising tone, which is unlike itself at any other time.
const QString kSweep = "-f lavfi -i aevalsrc=0.5*sin(2*PI*(100*t+20*t*t)):s=44100:d=4 ";
const QString kPictures = "-f lavfi -i testsrc2=s=32x32:r=30:d=4 ";

/// By how many milliseconds the next tenth of a second differs from the sweep at `seconds`.
double lag_milliseconds(SoundReader& reader, double seconds, double speed = 1) {
  std::vector<float> samples(reader.sample_rate() / 10);
  reader.read(samples);
  double best = 1e9;
  double least = 0.01 * static_cast<double>(samples.size());
  for (int step = -60; step <= 60; ++step) {
    double error = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const double t = seconds + step * 25e-6 + speed * static_cast<double>(i) / reader.sample_rate();
      error += std::pow(samples[i] - 0.5 * std::sin(2 * M_PI * (100 * t + 20 * t * t)), 2);
    }
    if (error < least) std::tie(least, best) = std::pair(error, std::abs(step * 0.025));
  }
  return best;
}

double lag_after_seek(SoundReader& reader, double time, double sweep_time, double speed = 1) {
  reader.seek(Rational::from_seconds(time));
  return lag_milliseconds(reader, sweep_time, speed);
}

bool is_silent(SoundReader& reader, double time) {
  std::vector<float> samples(1000, 1);
  reader.seek(Rational::from_seconds(time));
  reader.read(samples);
  return std::ranges::count(samples, 0.0F) == 1000;
}

}  // namespace

class SoundTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { REQUIRE_PROGRAM("ffmpeg"); }

  void sound_is_on_the_clock_of_the_pictures_data() {
    QTest::addColumn<QString>("arguments");
    QTest::addColumn<double>("lead_seconds");
    const auto row = [](const char* name, const QString& arguments, double lead = 0) {
      QTest::newRow(name) << arguments << lead;
    };
    row("aac.mp4", kPictures + kSweep);
    row("pcm.mov", kPictures + kSweep + "-c:a pcm_s24le -map 1 -map 0");
    row("flac.mkv", kPictures + kSweep + "-c:a flac -g 15");
    row("aac.mkv", kPictures + kSweep + "-c:a aac");
    row("ac3.mts", kPictures + kSweep + "-c:a ac3");
    row("late-pictures.mp4", "-itsoffset 0.2 " + kPictures + kSweep + "-fps_mode passthrough", 0.2);
    row("late-sound.mkv", kPictures + "-itsoffset 0.1 " + kSweep + "-c:a pcm_s16le", -0.1);
    row("alone.wav", kSweep);
    row("alone.m4a", kSweep);
    row("alone.mp3", kSweep);
    row("alone.flac", kSweep);
    row("alone.opus", kSweep);
  }
  void sound_is_on_the_clock_of_the_pictures() {
    QFETCH(QString, arguments);
    QFETCH(double, lead_seconds);
    const MediaFolder here;
    const std::string name = QTest::currentDataTag();
    // Matroska's times are whole milliseconds.
    const double limit = name.ends_with(".mkv") ? 1 : 0.05;
    SoundReader reader(here.make(arguments, name), 48000, 1);
    for (const double time : {0.3, 3.5, 1.7, 0.2, 2.0}) {
      QCOMPARE_LE(lag_after_seek(reader, time, time + lead_seconds), limit);
      QCOMPARE_LE(lag_milliseconds(reader, time + lead_seconds + 0.1), limit);
    }
    QVERIFY(is_silent(reader, -1));
    QVERIFY(is_silent(reader, 9));
    QCOMPARE_LE(lag_after_seek(reader, 1, 1 + lead_seconds), limit);
  }

  void a_cut_chapters_and_a_new_rate_take_the_sound_along() {
    const MediaFolder here;
    here.make(kPictures + kSweep, "whole.mp4");
    Source source = here.make("-ss 1.5 -i whole.mp4 -c copy", "cut.mp4");
    source.files.push_back(here / "whole.mp4");
    SoundReader reader(source);
    QCOMPARE(reader.sample_rate(), 44100);
    QCOMPARE_LE(lag_after_seek(reader, 0, 1.5), 0.05);
    QCOMPARE_LE(lag_after_seek(reader, 2.4, 3.9), 0.05);
    QCOMPARE_LE(lag_milliseconds(reader, 0), 0.05);
    QCOMPARE_LE(lag_after_seek(reader, 4.5, 2), 0.05);

    source.format.rate = 60;
    SoundReader faster(source);
    QCOMPARE_LE(lag_after_seek(faster, 2.25, 2, 2), 0.05);
  }

  void channels_stay_apart() {
    const MediaFolder here;
    SoundReader reader(here.make("-f lavfi -i aevalsrc=0.125|0.25|0.375|0.5:d=0.1", "ambisonic.wav"));
    std::vector<float> samples(4);
    reader.read(samples);
    QCOMPARE(samples, (std::vector<float>{0.125, 0.25, 0.375, 0.5}));
    QVERIFY(!probe_sound(here.make(kPictures, "mute.mp4")));
    VERIFY_REFUSED("mute.mp4: it has no sound", SoundReader(here.source("mute.mp4")));
  }

  void ambisonics_mix_down() {
    const MediaFolder here;
    const Source source =
        here.make("-f lavfi -i aevalsrc=0.5*sin(1000*t)|0|0|0:d=0.5:s=48000 -c:a libopus -mapping_family 2",
                  "round.opus");
    std::vector<float> samples(9600);
    SoundReader(source, 48000, 1).read(samples);
    QVERIFY(std::ranges::max(samples) > 0.1F);
  }
};

QTEST_GUILESS_MAIN(SoundTest)
#include "sound_test.moc"

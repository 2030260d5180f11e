// `render --frames` and `join`, as FFmpeg reads what they write.
#include <sched.h>

#include <QJsonDocument>
#include <cmath>
#include <numbers>

#include "tests/farm/films.h"

using namespace seamline;
using test::kFilmFrames;

namespace {

constexpr int kRate = 48000;
/// 50 frames at 30000/1001.
constexpr int kSamples = 80080;
const QString kTone = "0.5*sin(2*PI*441*t)";

/// Away from the film's two ends, where AAC and a resampler must start from silence.
double worst_tone_error(const std::vector<float>& samples) {
  double worst = 0;
  for (int i = 3000; i < kSamples - 3000; ++i)
    worst = std::max(worst, std::abs(samples.at(i) - 0.5 * std::sin(2 * std::numbers::pi * 441 * i / kRate)));
  return worst;
}

}  // namespace

class JoinTest : public QObject {
  Q_OBJECT

  test::Workspace here_;

  /// Named after their first frames, and listed as a shell would.
  QStringList render_parts(const QString& call, const QString& suffix,
                           const std::vector<int>& cuts = {0, 7, 8, 33, kFilmFrames}) {
    QStringList parts;
    for (std::size_t i = 1; i < cuts.size(); ++i) {
      parts << QString("part%1.%2").arg(cuts[i - 1]).arg(suffix);
      here_.seamline(QString("render %1 --overwrite --frames %2:%3 -o %4")
                         .arg(call, QString::number(cuts[i - 1]), QString::number(cuts[i]), parts.back()));
    }
    parts.sort();
    return parts;
  }

  QJsonObject probe(const QString& file, const QString& what) {
    return QJsonDocument::fromJson(here_.tool("ffprobe", "-v error -of json " + what + ' ' + file)).object();
  }

  /// A checksum of each picture, in order.
  QByteArrayList pictures(const QStringList& files) {
    QString call;
    for (qsizetype i = 0; i < files.size(); ++i) call += QString("-i %1 ").arg(files[i]);
    for (qsizetype i = 0; i < files.size(); ++i)
      call += QString("-map %1:v -fps_mode passthrough -f framecrc sums%1 ").arg(i);
    here_.ffmpeg(call);
    QByteArrayList sums;
    for (qsizetype i = 0; i < files.size(); ++i) {
      for (const QByteArray& line : here_.read(QString("sums%1").arg(i)).split('\n')) {
        if (line.startsWith("0,")) sums << line.split(',').last();
      }
    }
    return sums;
  }

 private slots:
  void initTestCase() {
    REQUIRE_PROGRAM("ffmpeg");
    test::make_film(here_, "tone", kTone, "-c:a pcm_s24le tone.mov");
  }

  void a_joined_film_is_whole_data() {
    QTest::addColumn<QString>("options");
    QTest::addColumn<QString>("from");
    QTest::addColumn<QString>("to");
    const auto row = [](const char* options, const char* from, const char* to) {
      QTest::addRow("%s, %s to %s", options, from, to) << options << from << to;
    };
    row("--codec h264 --matrix 601 --range full", "mp4", "mp4");
    row("--codec hevc --pixel-format yuv420p10le --matrix 2020", "mov", "mov");
    row("--codec av1", "mp4", "mkv");
    row("--codec h264 --fov 200 --size 128x32", "mkv", "mp4");
    row("--codec prores --fov 200 --size 128x32", "mov", "mov");
  }
  void a_joined_film_is_whole() {
    QFETCH(QString, options);
    QFETCH(QString, from);
    QFETCH(QString, to);
    const QString film = "film." + to;
    const QString single = "single." + to;
    const QStringList parts = render_parts("tone.seamline " + options, from);
    QCOMPARE(here_.json("join --overwrite -o " + film + ' ' + parts.join(' '))["frames"], kFilmFrames);
    here_.seamline("render tone.seamline --overwrite -o " + single + ' ' + options);

    const QByteArrayList joined = pictures({film});
    QCOMPARE(joined.size(), kFilmFrames);
    QCOMPARE(joined, pictures({"part0." + from, "part7." + from, "part8." + from, "part33." + from}));
    const QJsonArray frames =
        probe(film, "-select_streams v -show_entries frame=pts_time,pict_type")["frames"].toArray();
    for (int i = 0; i < kFilmFrames; ++i) {
      const double error = frames[i]["pts_time"].toString().toDouble() - i * 1001 / 30000.0;
      QVERIFY2(std::abs(error) < (to == "mkv" ? 0.00051 : 1e-6), qPrintable(QString::number(i)));
    }
    if (options.contains(" h"))
      QVERIFY(std::ranges::any_of(frames, [](const QJsonValue& frame) { return frame["pict_type"] == "B"; }));

    const QString facts =
        "-show_entries stream=codec_name,codec_tag_string,profile,pix_fmt,color_range,color_space,"
        "color_transfer,color_primaries,chroma_location,field_order,r_frame_rate,start_time,duration,"
        "channel_layout,sample_rate:stream_side_data:format=duration:format_tags=comment";
    const QJsonObject found = probe(film, facts);
    QCOMPARE(QJsonDocument(found).toJson(), QJsonDocument(probe(single, facts)).toJson());
    QCOMPARE(found["streams"][0]["side_data_list"][0]["side_data_type"], "Spherical Mapping");

    // A slip of one sample would be an error of 0.029.
    const std::vector<float> sound = test::sound_of(here_, film);
    QCOMPARE(sound.size(), test::sound_of(here_, single).size());
    VERIFY_ABOVE(options.contains("prores") ? 1e-6 : 0.005, worst_tone_error(sound));
  }

  void lossless_parts_equal_a_single_render() {
    test::make_film(here_, "hiss", test::kHissingTone, "-c:a aac -b:a 64k hiss.mp4");
    const QStringList parts = render_parts("hiss.seamline --codec ffv1", "mkv");
    here_.seamline("join -o lossless.mkv " + parts.join(' '));
    here_.seamline("render hiss.seamline --codec ffv1 -o once.mkv");
    QCOMPARE(test::picture_sums(here_, "lossless.mkv"), test::picture_sums(here_, "once.mkv"));
    const std::vector<float> sound = test::sound_of(here_, "lossless.mkv");
    QCOMPARE(sound.size(), kSamples);
    QVERIFY(sound == test::sound_of(here_, "once.mkv"));
  }

  void sound_is_unbroken_where_a_seek_is_rough_data() {
    QTest::addColumn<QString>("encoding");
    QTest::newRow("times in milliseconds") << "-c:a flac -frame_size 1024 rough.mkv";
    QTest::newRow("another rate") << "-c:a pcm_s24le -ar 22050 slow.mov";
  }
  void sound_is_unbroken_where_a_seek_is_rough() {
    QFETCH(QString, encoding);
    const QString name = encoding.section(' ', -1);
    test::make_film(here_, name, kTone, encoding);
    const QStringList parts =
        render_parts(name + ".seamline --codec prores", "mov", {0, 23, 37, kFilmFrames});
    here_.seamline("join --overwrite -o film.mov " + parts.join(' '));
    VERIFY_ABOVE(1e-4, worst_tone_error(test::sound_of(here_, "film.mov")));
  }

  void some_parts_join_and_join_again() {
    render_parts("tone.seamline", "mp4");
    const QJsonObject middle = here_.json("join part8.mp4 part7.mp4 -o middle.mp4");
    QCOMPARE(middle["notes"][0], "the parts hold only frames 7:33 of 50");
    here_.seamline("join part33.mp4 middle.mp4 part0.mp4 -o twice.mp4");
    here_.seamline("join part0.mp4 part7.mp4 part8.mp4 part33.mp4 -o direct.mp4");
    QVERIFY(here_.read("twice.mp4") == here_.read("direct.mp4"));
  }

  void wrong_parts_are_refused_by_name() {
    render_parts("tone.seamline", "mkv");
    const auto render = [&](const QString& name, const QString& options) {
      here_.seamline("render tone.seamline -o " + name + ' ' + options);
    };
    render("early.mkv", "--frames 5:8");
    render("turned.mkv", "--frames 7:8 --yaw 1");
    render("small.mkv", "--frames 7:8 --size 64x32");
    render("mute.mkv", "--frames 7:8 --sound none");
    const QByteArray whole = here_.read("part8.mkv");
    here_.write("cut.mkv", whole.chopped(100));
    here_.write("holed.mkv", QByteArray(whole).replace(whole.size() / 2, 9000, QByteArray(9000, '\0')));
    here_.write("other.mkv", QByteArray(whole).replace("by libx264", "by libx999"));
    here_.ffmpeg("-i part8.mkv -c copy -frames:v 20 trimmed.mkv");
    here_.ffmpeg("-i part8.mkv -c:a copy -c:v libx264 -profile:v baseline again.mkv");
    here_.write("earlier.mkv", "earlier");

    const QStringList before = here_.listing();
    const std::pair<QString, QByteArray> refusals[] = {
        {"part0.mkv part8.mkv", "part0.mkv: frames 7:8 are missing between it and part8.mkv"},
        {"early.mkv part0.mkv", "early.mkv: its frames 5:7 are in part0.mkv too"},
        {"part0.mkv part7.mkv part0.mkv", "part0.mkv: its frames 0:7 are in part0.mkv too"},
        {"part0.mkv turned.mkv", "turned.mkv: its project, footage or options are not those of part0.mkv"},
        {"part0.mkv small.mkv", "small.mkv: it has 64x32 h264"},
        {"part0.mkv mute.mkv", "mute.mkv: it has no sound"},
        {"part7.mkv cut.mkv", "cut.mkv: it is truncated"},
        {"part7.mkv holed.mkv", "holed.mkv: it is damaged"},
        {"part7.mkv trimmed.mkv", "trimmed.mkv: it is damaged or was edited, for it holds 20 frames"},
        {"part7.mkv other.mkv", "other.mkv: libx999 encoded it, but libx264 encoded part7.mkv"},
        {"part7.mkv again.mkv", "again.mkv: its encoder was set up unlike that of part7.mkv"},
        {"part0.mkv tone.mov", "tone.mov: it does not say which frames it holds"},
        {"part0.mkv absent.mkv", "absent.mkv: it does not exist"}};
    for (const auto& [parts, words] : refusals)
      VERIFY_FAILS(here_.attempt("join --overwrite -o earlier.mkv " + parts), 1, words);
    VERIFY_FAILS(here_.attempt("join part0.mkv -o earlier.mkv"), 1, "already exists");
    VERIFY_FAILS(here_.attempt("join part0.mkv part7.mkv --overwrite -o ./part7.mkv"), 1,
                 "never overwritten");
    VERIFY_FAILS(here_.attempt("join part0.mkv -o film.png"), 1, "end the name in .mkv");
    VERIFY_FAILS(here_.attempt("render tone.seamline --device cpu --encoder nvenc -o gpu.mp4"), 1,
                 "no h264 NVENC");
    QCOMPARE(here_.listing(), before);
    QCOMPARE(here_.read("earlier.mkv"), "earlier");
  }

  void parts_of_an_overlay_that_was_edited_in_place_are_refused() {
    for (const QString colour : {"red", "blue"}) {
      here_.ffmpeg("-y -f lavfi -i color=black:s=128x128,drawbox=h=4:t=fill:c=" + colour +
                   " -frames:v 1 bar.bmp");
      here_.seamline("render tone.seamline --overlay bar.bmp -o " + colour + ".mkv --frames " +
                     (colour == "red" ? "0:1" : "1:2"));
    }
    VERIFY_FAILS(here_.attempt("join red.mkv blue.mkv -o bars.mkv"), 1, "are not those of red.mkv");
  }

  void a_copy_of_the_footage_makes_the_same_film() {
    here_.write("copy.mov", here_.read("tone.mov"));
    here_.write("copy.seamline", here_.read("tone.seamline").replace("tone.mov", "copy.mov"));
    here_.seamline("render tone.seamline --codec hevc --frames :9 -o here.mp4");
    // x265 writes the number of its threads into the header.
    here_.tool("taskset", QString("-c %1 \"").arg(sched_getcpu()) + test::program() +
                              "\" render copy.seamline --codec hevc --frames 9: -o there.mp4");
    QCOMPARE(here_.json("join here.mp4 there.mp4 -o both.mp4")["frames"], kFilmFrames);
    QCOMPARE(pictures({"both.mp4"}), pictures({"here.mp4", "there.mp4"}));
  }
};

QTEST_GUILESS_MAIN(JoinTest)
#include "join_test.moc"

// Camera files in, finished files out.
#include <QRegularExpression>
#include <set>

#include "tests/cli/workspace.h"

using namespace seamline;
using test::psnr;
using test::samples_of;

namespace {

/// When the sound first gets loud, in seconds, for mono at 48 kHz.
double onset_seconds(const std::vector<std::int16_t>& sound) {
  const auto loud = std::ranges::find_if(sound, [](int sample) { return std::abs(sample) > 4000; });
  return static_cast<double>(loud - sound.begin()) / 48000;
}

QString tone_from(double seconds) {
  return QString(" -f lavfi -i aevalsrc=0.5*sin(2*PI*1000*t)*gte(t\\,%1):s=48000:d=1 ").arg(seconds);
}

}  // namespace

class MediaTest : public QObject {
  Q_OBJECT

  std::unique_ptr<test::Workspace> here_;

  void make_clip(const QString& output, const QString& more = {}) {
    here_->ffmpeg("-f lavfi -i testsrc2=s=256x128:d=1:r=30 " + more +
                  " -pix_fmt yuv420p -preset ultrafast \"file:" + output + '"');
  }

  std::vector<std::int16_t> sound_of(const QString& file) {
    return samples_of<std::int16_t>(here_->ffmpeg("-i \"file:" + file + "\" -ac 1 -ar 48000 -f s16le -"));
  }

  void make_ramp() {
    std::vector<std::uint16_t> frame(1024 * 512 * 3 / 2, 512);
    for (int i = 0; i < 1024 * 512; ++i) frame[i] = static_cast<std::uint16_t>(std::clamp(i % 1024, 64, 940));
    here_->write("ramp.yuv", QByteArray(reinterpret_cast<const char*>(frame.data()), std::ssize(frame) * 2));
  }

 private slots:
  void init() {
    REQUIRE_PROGRAM("ffmpeg");
    here_ = std::make_unique<test::Workspace>();
  }

  void odd_names_keep_their_sound_in_step() {
    const QString name = "my trip:é 100%.mp4";
    make_clip(name, tone_from(0.5));
    here_->seamline("new \"" + name + "\" -o \"p:é 5%.seamline\"");
    here_->seamline("render \"p:é 5%.seamline\" -o \"out:é 100%.mp4\"");
    QCOMPARE(here_->stream("out:é 100%.mp4")["nb_read_frames"], "30");
    QVERIFY(std::abs(here_->stream("out:é 100%.mp4", "a")["duration"].toString().toDouble() - 1) < 0.005);
    QVERIFY(std::abs(onset_seconds(sound_of("out:é 100%.mp4")) - 0.5) < 0.002);

    here_->seamline("render \"p:é 5%.seamline\" --frames 9:24 -o part.mov");
    QVERIFY(std::abs(onset_seconds(sound_of("part.mov")) - 0.2) < 0.002);
  }

  void names_that_look_like_syntax_are_files() {
    make_clip("clip.mp4");
    for (const QString name : {"[a,b].mp4", "[a,b]", "-x.mp4", "new", "50%d.mp4", "a=b,c;d.mp4", "{}.mp4"}) {
      here_->write(name, here_->read("clip.mp4"));
      here_->seamline("new --overwrite -o p.seamline -- " + name);
      const QJsonObject info = here_->json("info p.seamline");
      QVERIFY2(info["cameras"][0]["source"].toString().endsWith('/' + name), qPrintable(name));
      QCOMPARE(info["frames"], 30);
    }
  }

  void sound_comes_from_where_it_is_asked() {
    make_clip("a.mp4");
    make_clip("b.mp4", tone_from(0.3));
    make_clip("c.mp4", tone_from(0.6));
    here_->ffmpeg(tone_from(0.9) + "mix.wav");
    here_->seamline("new a.mp4 b.mp4 c.mp4 --size 64x32 -o p.seamline");
    const std::pair<QString, double> cases[] = {
        {"", 0.3}, {"--sound 2", 0.6}, {"--sound mix.wav --sound-offset 0.5", 0.4}};
    for (const auto& [option, onset] : cases) {
      here_->seamline("render p.seamline --overwrite -o out.mp4 " + option);
      QVERIFY2(std::abs(onset_seconds(sound_of("out.mp4")) - onset) < 0.002, qPrintable(option));
    }
    here_->seamline("render p.seamline --overwrite -o out.mp4 --sound none");
    QVERIFY(here_->stream("out.mp4", "a").isEmpty());
  }

  void cameras_differ_in_format_size_and_rate_data() { test::add_device_names(); }
  void cameras_differ_in_format_size_and_rate() {
    FETCH_DEVICE_OPTION();
    // Both clips brighten by 150 codes a second, so a frame from the wrong time shows.
    const QString clock = "-f lavfi -i nullsrc=s=%1:r=%2:d=%3,format=yuv420p,geq=40+150*T:128:128 ";
    here_->ffmpeg(clock.arg("256x256", "25", "1.2") + "-qp 1 -output_ts_offset 3 a.mkv");
    here_->ffmpeg(clock.arg("160x160", "60", "1") + "-c:v prores -pix_fmt yuv422p10le b.mov");
    here_->seamline("new a.mkv b.mov --size 64x32 -o p.seamline");
    for (const auto& [option, rate] : {std::pair("", 25), {" --rate 10", 10}}) {
      const QByteArray frames =
          here_->seamline("render p.seamline -o - --pixel-format yuv444p" + device + option);
      QCOMPARE(frames.size(), rate * 64 * 32 * 3);
      for (int frame = 0; frame < rate; ++frame) {
        for (const int x : {0, 32}) {
          const int luma = static_cast<std::uint8_t>(frames[frame * 64 * 32 * 3 + 16 * 64 + x]);
          QVERIFY(std::abs(luma - (40 + 150.0 * frame / rate)) <= (rate == 25 ? 2.5 : 4));
        }
      }
    }
  }

  void chapters_play_as_one_take() {
    make_clip("GH010001.MP4", "-f mp4");
    for (const char* name : {"GH010002.MP4", "GH020001.MP4"}) here_->write(name, here_->read("GH010001.MP4"));
    QCOMPARE(
        here_->json("new GH010001.MP4 GH010002.MP4 GH020001.MP4 -o two.seamline")["cameras"].toArray().size(),
        2);
    here_->seamline("new GH010001.MP4 -o one.seamline");
    const QByteArray take = here_->seamline("render one.seamline -o - --pixel-format yuv420p");
    const QByteArray chapter = here_->frames("GH010001.MP4", "yuv420p");
    QVERIFY(take.first(take.size() / 2) == take.sliced(take.size() / 2));
    VERIFY_ABOVE(psnr(take, chapter + chapter), 38);

    here_->write("GH040001.MP4", here_->read("GH010001.MP4"));
    const test::Outcome gap = here_->attempt("new GH010001.MP4 GH040001.MP4 -o gap.seamline");
    QVERIFY2(gap.status == 1 && gap.err.contains("GH030001"), gap.err);
  }

  void either_insv_finds_the_other() {
    const QString front = "VID_20240101_120000_00_001.insv";
    const QString back = "VID_20240101_120000_10_001.insv";
    make_clip(front, "-vf crop=128:128:0:0 -f mp4");
    const test::Outcome alone = here_->attempt("new " + front + " -o p.seamline");
    QVERIFY2(alone.status == 1 && alone.err.contains(back.toUtf8()), alone.err);
    make_clip(back, "-vf crop=128:128:128:0 -f mp4");
    here_->seamline("new " + front + " -o front.seamline");
    const QJsonValue cameras = here_->json("new " + back + " -o back.seamline")["cameras"];
    QCOMPARE(here_->read("back.seamline"), here_->read("front.seamline"));
    QVERIFY(cameras[1]["source"].toString().endsWith(back));
    QCOMPARE(cameras[1]["yaw"], 180);
    QCOMPARE(here_->json("render back.seamline -o out.y4m")["frames"], 30);
  }

  void a_rotation_tag_turns_the_picture_as_a_player_does() {
    make_clip("plain.mp4", "-s 128x128 -frames:v 1");
    // The display matrix is the nine numbers before the width and height in the track's header.
    QByteArray file = here_->read("plain.mp4");
    file.replace(file.indexOf("tkhd") + 44, 20,
                 QByteArray::fromHex("00000000 00010000 00000000 ffff0000 00000000"));
    here_->write("turned.mp4", file);
    QCOMPARE(here_->json("new turned.mp4 -o p.seamline")["cameras"][0]["roll"], 90);
    const QByteArray view =
        here_->seamline("render p.seamline --projection rectilinear --size 128x128 -o - --pixel-format gray");
    VERIFY_ABOVE(psnr(view, here_->frames("turned.mp4", "gray")), 25);
  }

  void a_damaged_frame_is_reported_and_the_rest_renders() {
    here_->ffmpeg("-f lavfi -i testsrc2=s=256x128:d=1:r=10 -c:v mjpeg clip.mov");
    QByteArray file = here_->read("clip.mov");
    qsizetype at = 0;
    for (int frame = 0; frame <= 5; ++frame) at = file.indexOf("\xFF\xD8\xFF", at + 1);
    here_->write("clip.mov", file.replace(at, 1500, QByteArray(1500, '\0')));
    here_->seamline("new clip.mov -o p.seamline");
    const test::Outcome outcome = here_->attempt("render p.seamline -o out.mkv --quiet");
    QVERIFY2(outcome.status == 0 && outcome.err.contains("clip.mov") && outcome.err.contains("0.5"),
             outcome.err);
    QCOMPARE(here_->stream("out.mkv")["nb_read_frames"], "10");
  }

  void videos_play_as_spheres() {
    make_clip("clip.mp4", "-frames:v 2");
    here_->seamline("new clip.mp4 -o p.seamline");
    for (const QString name : {"out.mp4", "out.mkv", "out.mov"}) {
      here_->seamline("render p.seamline -o " + name);
      QCOMPARE(here_->tool("ffprobe", "-v error -show_streams " + name).count("projection=equirectangular"),
               1);
    }
    here_->seamline("render p.seamline --projection rectilinear -o flat.mp4");
    QVERIFY(!here_->tool("ffprobe", "-v error -show_streams flat.mp4").contains("projection="));
  }

  void a_still_is_tagged_with_its_own_size() {
    make_clip("clip.mp4", "-frames:v 1");
    here_->seamline("new clip.mp4 -o p.seamline");
    for (const int height : {1024, 600}) {
      here_->seamline(QString("render p.seamline --overwrite -o out.jpg --size 2048x%1").arg(height));
      const QString text = QString::fromLatin1(here_->read("out.jpg"));
      const std::pair<QString, int> tags[] = {
          {"FullPanoWidth", 2048},         {"FullPanoHeight", 1024},
          {"CroppedAreaImageWidth", 2048}, {"CroppedAreaImageHeight", height},
          {"CroppedAreaLeft", 0},          {"CroppedAreaTop", (1024 - height) / 2}};
      for (const auto& [tag, value] : tags) {
        QVERIFY2(text.contains(QRegularExpression(QString("GPano:%1Pixels(=.|>)%2\\b").arg(tag).arg(value))),
                 qPrintable(tag));
      }
    }
  }

  void wide_h264_is_written_and_read_data() { test::add_device_names(); }
  void wide_h264_is_written_and_read() {
    FETCH_DEVICE_OPTION();
    make_clip("clip.mp4", "-frames:v 1");
    here_->seamline("new clip.mp4 -o p.seamline");
    here_->seamline("render p.seamline --size 5760x2880 --codec h264 -o big.mp4" + device);
    const QJsonObject info = here_->json("info big.mp4" + device);
    QCOMPARE(info["width"], 5760);
    QCOMPARE(info["codec"], "h264");
    QCOMPARE(info["decoder"]["on_gpu"], false);
    QVERIFY(!info["decoder"]["reason"].toString().isEmpty());
  }

  void a_ten_bit_ramp_keeps_every_level_data() { test::add_device_names(); }
  void a_ten_bit_ramp_keeps_every_level() {
    FETCH_DEVICE_OPTION();
    make_ramp();
    here_->ffmpeg(
        "-f rawvideo -pix_fmt yuv420p10le -s 1024x512 -i ramp.yuv -c:v libx265 -preset ultrafast "
        "-x265-params lossless=1:log-level=none ramp.mp4");
    here_->seamline("new ramp.mp4 -o p.seamline");
    const auto truth = samples_of<std::uint16_t>(here_->read("ramp.yuv"));
    for (const QString command : {"render p.seamline", "convert ramp.mp4"}) {
      here_->seamline(command + " --overwrite --codec ffv1 -o out.mkv" + device);
      QCOMPARE(here_->stream("out.mkv")["pix_fmt"], "yuv420p10le");
      const auto ramp = samples_of<std::uint16_t>(here_->frames("out.mkv", "yuv420p10le"));
      constexpr int kMiddleRow = 256 * 1024;
      QVERIFY2(std::equal(truth.begin() + kMiddleRow, truth.begin() + kMiddleRow + 1024,
                          ramp.begin() + kMiddleRow),
               qPrintable(command));
    }
    here_->seamline("render p.seamline -o out.png" + device);
    const auto grey = samples_of<std::uint16_t>(here_->frames("out.png", "rgb48le"));
    QVERIFY(std::set(grey.begin(), grey.end()).size() >= 877);
  }

  void many_references_stay_on_nvdec() {
    if (!test::has_device("cuda")) QSKIP("this machine lacks the back end");
    here_->ffmpeg("-f lavfi -i testsrc2=s=1024x512:d=1 -pix_fmt yuv420p -refs 16 refs.mp4");
    here_->seamline("new" + QString(" refs.mp4").repeated(8) + " --size 256x128 -o p.seamline");
    const QJsonArray decoders =
        here_->json("render p.seamline --device cuda -o out.y4m")["decoders"].toArray();
    QCOMPARE(decoders.size(), 8);
    for (const auto& decoder : decoders) QCOMPARE(decoder.toObject()["name"], "NVDEC");
  }

  void ten_bit_bars_keep_their_colours_data() { test::add_device_names(); }
  void ten_bit_bars_keep_their_colours() {
    FETCH_DEVICE_OPTION();
    here_->ffmpeg(
        "-f lavfi -i smptehdbars=s=640x360:d=0.2 -pix_fmt yuv420p10le -c:v libx265 -x265-params "
        "log-level=none:qp=4 ten.mp4");
    here_->seamline("new ten.mp4 -o p.seamline");
    const auto planes =
        samples_of<std::uint16_t>(here_->seamline("render p.seamline --projection rectilinear --size 640x360 "
                                                  "--frames 3:4 --pixel-format yuv444p10le -o -" +
                                                  device));
    // SMPTE RP 219's 75% bars in BT.709, from white to blue.
    constexpr std::array<std::array<int, 3>, 7> kBars{{{721, 512, 512},
                                                       {674, 176, 543},
                                                       {581, 589, 176},
                                                       {534, 253, 207},
                                                       {251, 771, 817},
                                                       {204, 435, 848},
                                                       {111, 848, 481}}};
    for (int x = 114; const auto& bar : kBars) {
      for (int plane = 0; plane < 3; ++plane) {
        const int code = planes.at((plane * 360 + 100) * 640 + x);
        QVERIFY2(std::abs(code - bar.at(plane)) <= 2, qPrintable(QString("%1 at %2").arg(code).arg(x)));
      }
      x += 69;
    }
  }

  void a_late_camera_keeps_picture_and_sound_together() {
    // A flash and a tone at 0.6 s, in a file whose sound comes first, and in a cut that hides its first 0.2
    // s.
    here_->ffmpeg("-f lavfi -i nullsrc=s=128x64:r=30:d=1,format=yuv420p,geq=30+170*gte(N\\,18):128:128" +
                  tone_from(0.6) + "-map 1 -map 0 -sc_threshold 0 whole.mp4");
    here_->ffmpeg("-ss 0.2 -i whole.mp4 -c copy cut.mp4");
    here_->seamline("new cut.mp4 -o p.seamline");
    const QByteArray project = here_->read("p.seamline");
    const std::pair<QByteArray, int> cases[] = {{"0", 12}, {"1/10", 9}, {"-1/5", 12}};
    for (const auto& [offset, flash] : cases) {
      const QRegularExpression key("\"offset_seconds\": [^,\\n]*");
      here_->write("p.seamline",
                   QString(project).replace(key, "\"offset_seconds\": \"" + offset + '"').toUtf8());
      here_->seamline("render p.seamline --overwrite -o out.mov");
      const QByteArray lumas = here_->ffmpeg("-i out.mov -vf scale=1:1 -f rawvideo -pix_fmt gray -");
      QCOMPARE(std::ranges::count_if(lumas, [](std::uint8_t luma) { return luma < 128; }), flash);
      QVERIFY2(std::abs(onset_seconds(sound_of("out.mov")) - flash / 30.0) < 0.002, offset);
    }
  }

  void hdr_keeps_its_depth_and_tags() {
    for (const QString transfer : {"arib-std-b67", "smpte2084"}) {
      here_->ffmpeg(
          "-f lavfi -i testsrc2=s=256x128:d=0.1 -pix_fmt yuv420p10le -c:v ffv1 -color_primaries bt2020 "
          "-colorspace bt2020nc -color_trc " +
          transfer + " hdr.mkv");
      here_->seamline("new hdr.mkv --overwrite -o p.seamline");
      here_->seamline("render p.seamline --overwrite -o out.mp4");
      const QJsonObject stream = here_->stream("out.mp4");
      QCOMPARE(stream["pix_fmt"], "yuv420p10le");
      QCOMPARE(stream["color_transfer"], transfer);
      QCOMPARE(stream["color_primaries"], "bt2020");
      QCOMPARE(stream["color_space"], "bt2020nc");
      VERIFY_ABOVE(psnr(here_->frames("out.mp4", "yuv420p"), here_->frames("hdr.mkv", "yuv420p")), 35);

      here_->seamline("render p.seamline --overwrite -o out%d.png");
      here_->seamline("convert out%d.png --overwrite -o again.mp4");
      QCOMPARE(here_->stream("again.mp4")["color_transfer"], transfer);
      QCOMPARE(here_->stream("again.mp4")["color_primaries"], "bt2020");
    }
  }

  void a_deep_still_leaves_a_rig_in_hdr() {
    here_->ffmpeg(
        "-f lavfi -i testsrc2=s=128x64:d=0.1 -pix_fmt yuv420p10le -c:v ffv1 -color_primaries bt2020 "
        "-colorspace bt2020nc -color_trc arib-std-b67 hdr.mkv -frames:v 1 -pix_fmt rgb48be floor.png");
    here_->write(
        "p.pto",
        "p f2 w128 h64 v360\ni w128 h64 f0 v60 p-90 n\"floor.png\"\ni w128 h64 f3 v180 n\"hdr.mkv\"\n");
    here_->seamline("render p.pto -o out.mp4");
    const QJsonObject stream = here_->stream("out.mp4");
    QCOMPARE(stream["color_transfer"], "arib-std-b67");
    QCOMPARE(stream["color_primaries"], "bt2020");
  }

  void only_footage_of_another_shape_gets_a_note() {
    here_->ffmpeg("-f lavfi -i testsrc2=s=128x72 -frames:v 1 in.png");
    here_->write("proxy.pto", "p f2 w64 h32 v360\ni w1920 h1080 f0 v90 n\"in.png\"\n");
    QCOMPARE(here_->json("render proxy.pto -o proxy.png")["notes"].toArray().size(), 0);
    here_->write("other.pto",
                 "p f2 w64 h32 v360\n" + QByteArray("i w1920 h1440 f0 v90 n\"in.png\"\n").repeated(2));
    const QJsonArray notes = here_->json("render other.pto -o other.png")["notes"].toArray();
    QCOMPARE(notes.size(), 1);
    QVERIFY(notes[0].toString().contains("128x72, but its camera is for pictures shaped like 1920x1440"));
  }

  void sequences_keep_their_frame_numbers() {
    here_->ffmpeg("-f lavfi -i testsrc2=s=64x32:r=6:d=1 in%04d.png");
    here_->seamline("new in%04d.png -o p.seamline");
    here_->seamline("render p.seamline --frames 2:4 -o out%03d.png");
    QCOMPARE(here_->listing().filter("out"), QStringList({"out002.png", "out003.png"}));
    VERIFY_ABOVE(psnr(here_->frames("out003.png"), here_->frames("in0004.png")), 45);
    QCOMPARE(here_->attempt("render p.seamline --overwrite -o in%04d.png").status, 1);
  }

  void an_output_never_joins_an_input_sequence() {
    here_->ffmpeg("-f lavfi -i testsrc2=s=64x32:r=3:d=1 -start_number 100 cam0%04d.png");
    here_->seamline("new cam0%04d.png -o p.seamline");
    const QStringList before = here_->listing();
    for (const QString output : {"cam0%04d.png", "./cam00103.png", "cam%05d.png"}) {
      const test::Outcome outcome = here_->attempt("render p.seamline -o " + output);
      QVERIFY2(outcome.status == 1 && outcome.err.contains("part of the input cam0%04d.png"), outcome.err);
    }
    QCOMPARE(here_->listing(), before);
    here_->seamline("render p.seamline -o cam1%04d.png");
    QVERIFY(QDir(here_->path()).mkdir("out"));
    here_->seamline("render p.seamline -o out/cam0%04d.png");
  }

  void a_converted_master_still_plays_as_a_sphere() {
    here_->ffmpeg("-f lavfi -i testsrc2=s=128x64:d=0.1 flat.mp4");
    here_->seamline("new flat.mp4 -o p.seamline");
    for (const QString view : {"--fov 360", "--fov 180 --size 64x32"}) {
      here_->seamline("render p.seamline --overwrite --codec prores -o master.mov " + view);
      here_->seamline("convert master.mov --overwrite -o copy.mp4");
      const QJsonArray tags = here_->stream("master.mov")["side_data_list"].toArray();
      QVERIFY(tags.at(0)["projection"].toString().contains("equirectangular"));
      QCOMPARE(here_->stream("copy.mp4")["side_data_list"].toArray(), tags);
    }
    here_->seamline("convert flat.mp4 --overwrite -o copy.mp4");
    QVERIFY(!here_->stream("copy.mp4").contains("side_data_list"));
  }

  void matroska_keeps_its_exact_rate() {
    for (const QString rate : {"48000/1001", "60000/1001", "120000/1001", "60/1", "25/2"}) {
      here_->ffmpeg("-f lavfi -i testsrc2=s=64x32:d=0.3 -r " + rate + " in.mkv");
      here_->seamline("convert in.mkv --overwrite -o out.mp4");
      QCOMPARE(here_->stream("out.mp4")["r_frame_rate"], rate);
    }
  }

  void convert_says_that_it_drops_a_rotation_tag() {
    here_->ffmpeg("-f lavfi -i testsrc2=s=64x32:d=0.1 plain.mp4");
    here_->ffmpeg("-i plain.mp4 -c copy -metadata:s:v rotate=90 turned.mp4");
    QCOMPARE(here_->json("convert plain.mp4 -o a.y4m")["notes"].toArray().size(), 0);
    QVERIFY(
        here_->json("convert turned.mp4 -o b.y4m")["notes"].toArray().at(0).toString().contains("rotation"));
    QCOMPARE(here_->read("b.y4m"), here_->read("a.y4m"));
  }

  void a_lossless_copy_keeps_alpha() {
    here_->ffmpeg("-f lavfi -i testsrc2=s=64x32:alpha=100,format=rgba -frames:v 1 glass.png");
    here_->seamline("convert glass.png --codec ffv1 -o glass.mkv");
    const QByteArray original = here_->frames("glass.png", "rgba");
    QVERIFY(original.contains(char{100}));
    QCOMPARE(here_->frames("glass.mkv", "rgba"), original);
  }

  void convert_reads_a_padded_raw_file() {
    // BT.709 red, after a header and with four bytes to spare in each row.
    const QByteArray row = QByteArray::fromHex("663ff03f").repeated(3) + "spar";
    here_->write("red.raw", "head!" + row.repeated(4));
    const QByteArray rgb = here_->seamline(
        "convert red.raw --in-format uyvy422 --in-size 6x4 --in-stride 16 --in-offset 5 "
        "--in-matrix 709 --pixel-format rgb24 -o -");
    VERIFY_ABOVE(psnr(rgb, QByteArray::fromHex("ff0000").repeated(24)), 48);
  }

  void convert_develops_a_mosaic() {
    // Red, green and blue at 1/4, 1/2 and all of the way from black to white, which the gains make grey.
    here_->write(
        "sensor.raw",
        (QByteArray::fromHex("4274").repeated(8) + QByteArray::fromHex("74d8").repeated(8)).repeated(8));
    const QByteArray rgb = here_->seamline(
        "convert sensor.raw --in-format bayer_rggb8 --in-size 16x16 --in-black 16 "
        "--in-white 216 --in-gains 2,1,0.5 --in-transfer linear --pixel-format rgb24 -o -");
    // Half of white in linear light is about 186 on any display curve.
    VERIFY_ABOVE(psnr(rgb, QByteArray(16 * 16 * 3, '\xBA')), 31);
  }
};

QTEST_GUILESS_MAIN(MediaTest)
#include "cli_media_test.moc"

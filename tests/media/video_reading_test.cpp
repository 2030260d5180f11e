// Videos as cameras write them, against FFmpeg's own decoding from start to end.
#include <numeric>
#include <random>

#include "tests/media/media_folder.h"

using namespace seamline;
using namespace seamline::test;

namespace {

constexpr std::size_t kClipFrameBytes = 192 * 160 * 3 / 2;

QByteArray frame_of(const QByteArray& frames, std::int64_t index, qsizetype bytes = kClipFrameBytes) {
  return frames.sliced(index * bytes, bytes);
}

/// Forwards, backwards and at random, each with and without a history. Returns the first fault.
std::string misread(const std::shared_ptr<Device>& device, const Source& source, const QByteArray& truth) {
  for (const std::size_t history_frames : {0, 5}) {
    std::string notes;
    SourceReader reader(device, source,
                        {history_frames * kClipFrameBytes, [&](auto& note) { notes += note; }});
    const auto bytes = static_cast<qsizetype>(reader.info().format.packed_bytes());
    const std::int64_t count = reader.info().frame_count();
    if (count * bytes != truth.size()) return fmt::format("{} frames, not {}", count, truth.size() / bytes);

    std::vector<std::int64_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    // Some seeks restart NVDEC, which is slow.
    const int step = device->is_cuda() ? 7 : 1;
    for (std::int64_t i = count - 1; i >= 0; i -= step) order.push_back(i);
    std::mt19937 random(7);
    for (int i = 0; i < 30; i += step) order.push_back(static_cast<std::int64_t>(random() % count));
    for (std::size_t i = 0; i < order.size(); ++i) {
      if (read_frame(device, reader, order[i]) != frame_of(truth, order[i], bytes)) {
        return fmt::format("read {}, of frame {}, with a history of {}", i, order[i], history_frames);
      }
    }
    if (!notes.empty()) return notes;
  }
  return "";
}

}  // namespace

class VideoReadingTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { REQUIRE_PROGRAM("ffmpeg"); }

  void every_frame_is_exact_in_any_order_data() {
    QTest::addColumn<int>("backend");
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("encoding");
    const QString h264 = "-c:v libx264 -preset veryfast -g 12 -bf 3 -b_strategy 0";
    const QString sound_first = "-f lavfi -i sine=d=2 -map 1 -map 0 ";
    const std::pair<const char*, QString> files[] = {
        {"h264.mp4", h264},
        {"h264.mkv", h264},
        {"h264.mts", h264},
        {"h264.avi", h264},
        {"bare.h264", h264},
        {"one-gop.mp4", "-preset veryfast"},
        {"open-gop.mp4", h264 + " -x264-params open-gop=1"},
        {"intra-refresh.mp4", "-preset veryfast -g 12 -intra-refresh 1"},
        {"fragments.mp4", h264 + " -movflags frag_keyframe+empty_moov"},
        {"no-edit-list.mp4", h264 + " -use_editlist 0"},
        {"negative-offsets.mp4", h264 + " -movflags negative_cts_offsets"},
        {"late-start.mp4", h264 + " -output_ts_offset 0.04"},
        {"late-start.mkv", h264 + " -output_ts_offset 3600"},
        {"ntsc.mkv", h264 + " -vf setpts=N*1001/30000/TB -r 30000/1001"},
        {"sound-first.mov", sound_first + h264 + " -timecode 01:02:03:04"},
        {"longer-sound.mkv", sound_first + h264},
        {"interlaced.mts", h264 + " -flags +ildct"},
        {"hevc.mp4", kHevc + ":keyint=12:min-keyint=12"},
        {"hevc10.mkv", kHevc + ":keyint=12:min-keyint=12 -pix_fmt yuv420p10le"},
        {"av1.mp4", "-c:v libaom-av1 -usage realtime -cpu-used 8 -g 12"},
        {"vp9.webm", "-deadline realtime -cpu-used 8 -g 12"},
        {"mpeg2.mpg", "-c:v mpeg2video -bf 2 -g 9 -q:v 2"},
        {"mpeg2.ts", "-c:v mpeg2video -bf 2 -g 9 -q:v 2"},
        {"prores.mov", "-c:v prores"},
        {"mjpeg.avi", "-c:v mjpeg"},
        {"bare.mjpeg", ""},
        {"ffv1.mkv", "-c:v ffv1 -level 3"},
        {"frames.y4m", ""},
    };
    for (const auto& [name, encoding] : files) {
      QTest::addRow("cpu %s", name) << static_cast<int>(cpu()->backend()) << name << encoding;
      QTest::addRow("cuda %s", name) << static_cast<int>(Backend::cuda) << name << encoding;
    }
  }
  void every_frame_is_exact_in_any_order() {
    FETCH_DEVICE(device);
    QFETCH(QString, name);
    QFETCH(QString, encoding);
    const MediaFolder here;
    const Source source = here.make(kClip + encoding, name.toStdString());
    const QByteArray truth = here.frames(name.toStdString(), probe(source).stored_pixels);
    QCOMPARE(probe(source).frame_count(), 40);
    QCOMPARE(misread(device, source, truth).c_str(), "");
  }

  void an_edit_list_hides_the_frames_before_a_cut_data() { add_device_rows(); }
  void an_edit_list_hides_the_frames_before_a_cut() {
    FETCH_DEVICE(device);
    const MediaFolder here;
    here.make(kClip + "-preset veryfast -g 25", "whole.mp4");
    const Source cut = here.make("-ss 0.5 -i whole.mp4 -c copy", "cut.mp4");
    QCOMPARE(here.probe("cut.mp4", "stream=nb_frames"), {"40"});
    QCOMPARE(misread(device, cut, here.frames("whole.mp4", "yuv420p").sliced(15 * kClipFrameBytes)).c_str(),
             "");
  }

  void a_varying_rate_gives_the_nearest_picture_data() { add_device_rows(); }
  void a_varying_rate_gives_the_nearest_picture() {
    FETCH_DEVICE(device);
    const MediaFolder here;
    // Jitter, and a pause of a second before frame 30.
    const Source source =
        here.make(kClip +
                      "-vf settb=1/600,setpts=20*N+5*mod(N*N\\,3)+600*gte(N\\,30) -fps_mode vfr "
                      "-enc_time_base 1/600 -preset veryfast -b_strategy 0",
                  "vfr.mp4");
    const QByteArray truth = here.frames("vfr.mp4", "yuv420p");
    const auto tick_of = [](int n) { return 20 * n + 5 * (n * n % 3) + (n >= 30 ? 600 : 0); };
    SourceReader reader(device, source, {.history_bytes = 1});
    QCOMPARE(reader.info().rate, 30);
    std::mt19937 random(3);
    for (int i = 0; i < 100; ++i) {
      const double tick = static_cast<double>(random() % 1400) + 0.25;
      int nearest = 0;
      while (nearest < 39 && tick_of(nearest) + tick_of(nearest + 1) < 2 * tick) ++nearest;
      // Within a tick of midway, either will do.
      if (nearest > 0 && 2 * tick - tick_of(nearest - 1) - tick_of(nearest) < 1) continue;
      const SourceFrame frame = reader.read(Rational::from_seconds(tick / 600));
      QCOMPARE((frame.time_seconds * 600).round(), tick_of(nearest));
      QVERIFY(packed(device, frame.image) == frame_of(truth, nearest));
    }
  }

  void chapters_are_one_take_data() { add_device_rows(); }
  void chapters_are_one_take() {
    FETCH_DEVICE(device);
    const MediaFolder here;
    here.make(kClip + "-f lavfi -i sine=d=1.5 -frames:v 25 -preset veryfast", "1.mp4");
    here.make(kClip + "-vf negate -frames:v 15 -preset veryfast", "2.mp4");
    QCOMPARE(misread(device, {.files = {here / "1.mp4", here / "2.mp4"}},
                     here.frames("1.mp4", "yuv420p") + here.frames("2.mp4", "yuv420p"))
                 .c_str(),
             "");
  }

  void a_deadline_gives_an_earlier_picture_and_the_next_read_carries_on_data() { add_device_rows(); }
  void a_deadline_gives_an_earlier_picture_and_the_next_read_carries_on() {
    FETCH_DEVICE(device);
    const MediaFolder here;
    const Source source = here.make(kClip + "-preset veryfast -g 20 -b_strategy 0", "a.mp4");
    const QByteArray truth = here.frames("a.mp4", "yuv420p");
    SourceReader reader(device, source, {.history_bytes = 1});
    const Deadline past = std::chrono::steady_clock::now();
    const SourceFrame rough = reader.read({37, 30}, {}, past);
    QVERIFY(!rough.exact);
    QCOMPARE(rough.time_seconds, Rational(20, 30));
    QVERIFY(packed(device, rough.image) == frame_of(truth, 20));
    for (const int step : {21, 22, 23, 24, 25}) {
      const SourceFrame frame = reader.read({step, 30}, {}, past);
      QVERIFY(!frame.exact || packed(device, frame.image) == frame_of(truth, step));
    }
    QVERIFY(read_frame(device, reader, 37) == frame_of(truth, 37));
    QVERIFY(reader.read({38, 30}, {}, past).exact);
  }

  void stepping_back_within_the_history_decodes_nothing() {
    const MediaFolder here;
    SourceReader reader(cpu(), here.make(kClip, "a.mp4"), {.history_bytes = 8 * kClipFrameBytes});
    const std::uint64_t serial = reader.read({30, 30}).image.serial();
    std::ignore = reader.read({36, 30});
    std::stop_source stop;
    stop.request_stop();
    QCOMPARE(reader.read({30, 30}, stop.get_token()).image.serial(), serial);
    QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = reader.read({5, 30}, stop.get_token()));
    QCOMPARE(reader.read({5, 30}).time_seconds, Rational(5, 30));
    QCOMPARE(reader.read(-9).time_seconds, 0);
    QCOMPARE(reader.read(9).time_seconds, Rational(39, 30));
  }

  void the_history_reaches_across_chapters_and_stays_within_its_budget() {
    const MediaFolder here;
    Source source = here.make(kClip, "a.mp4");
    source.files.push_back(here.make(kClip, "b.mp4").files.front());
    SourceReader reader(cpu(), source, {.history_bytes = 12 * kClipFrameBytes});
    std::map<int, std::uint64_t> serials;
    for (int frame = 36; frame < 43; ++frame) serials[frame] = reader.read({frame, 30}).image.serial();
    std::stop_source stop;  // A read that had to decode would throw.
    stop.request_stop();
    for (const int frame : {39, 41, 37, 40})
      QCOMPARE(reader.read({frame, 30}, stop.get_token()).image.serial(), serials[frame]);
    for (int frame = 43; frame < 56; ++frame) std::ignore = reader.read({frame, 30});
    QVERIFY(reader.read({39, 30}).image.serial() != serials[39]);
  }

  void idle_time_spares_every_step_its_decoding_data() { add_device_rows(); }
  void idle_time_spares_every_step_its_decoding() {
    FETCH_DEVICE(device);
    const MediaFolder here;
    const Source source =
        here.make(kClip + "-preset veryfast -g 15 -bf 3 -b_strategy 0 -x264-params open-gop=1", "a.mp4");
    const QByteArray truth = here.frames("a.mp4", "yuv420p");
    SourceReader reader(device, source, {.history_bytes = 10 * kClipFrameBytes});
    std::stop_source stop;  // A read that had to decode would throw.
    stop.request_stop();
    std::ignore = reader.read({39, 30});
    for (int frame = 38; frame > 0; --frame) {
      while (reader.prepare(true)) continue;
      QVERIFY(packed(device, reader.read({3 * frame + 1, 90}, stop.get_token()).image) ==
              frame_of(truth, frame));
    }
    for (int frame = 0; frame < 40; ++frame) {
      QVERIFY(read_frame(device, reader, frame) == frame_of(truth, frame));
      while (reader.prepare(false)) continue;
    }

    reader.set_history_bytes(40 * kClipFrameBytes);
    for (const int frame : {3, 20, 35}) std::ignore = reader.read({frame, 30});
    for (const int frame : {20, 3, 34, 19, 2})
      QVERIFY(packed(device, reader.read({frame, 30}, stop.get_token()).image) == frame_of(truth, frame));
  }

  void tags_are_described_and_pictures_left_as_stored() {
    const MediaFolder here;
    here.make(kClip +
                  "-frames:v 2 -r 30000/1001 -timecode 01:02:03;04 -pix_fmt yuv420p10le -color_range pc "
                  "-colorspace bt2020nc -color_primaries bt2020 -color_trc arib-std-b67",
              "plain.mov");
    // The display matrix is the nine numbers before the width and height in the track's header.
    std::string file = contents_of(here / "plain.mov");
    file.replace(file.find("tkhd") + 44, 20,
                 QByteArray::fromHex("ffff0000 00000000 00000000 00000000 ffff0000").toStdString());
    SourceReader reader(cpu(), {.files = {here.write("turned.mov", file)}});
    const SourceInfo& info = reader.info();
    QCOMPARE(info.rotation_degrees, 180);
    QCOMPARE(info.timecode, "01:02:03;04");
    QCOMPARE(info.rate, Rational(30000, 1001));
    QCOMPARE(info.format.colour, (ColourSpec{ColourMatrix::bt2020, ColourRange::full, ChromaSiting::left,
                                             Transfer::hlg, Primaries::bt2020}));
    QVERIFY(!info.matrix_guessed && !info.range_guessed);
    QVERIFY(read_all(cpu(), reader) == here.frames("plain.mov", "yuv420p10le"));
  }

  void a_missing_matrix_is_guessed_from_the_size_and_the_encoder() {
    const MediaFolder here;
    const std::tuple<const char*, const char*, ColourMatrix> cases[] = {
        {"1280x720", "", ColourMatrix::bt601},
        {"1280x720", "-metadata:s:v encoder=Camera", ColourMatrix::bt709},
        {"720x576", "-metadata:s:v encoder=Camera", ColourMatrix::bt601}};
    for (const auto& [size, tag, matrix] : cases) {
      here.make(kClip + "-frames:v 1 -preset ultrafast -s " + size, "a.mp4");
      SourceReader reader(cpu(), here.make(QString("-i a.mp4 -c copy ") + tag, "b.mp4"));
      QVERIFY(reader.info().matrix_guessed);
      QCOMPARE(reader.info().format.colour.matrix, matrix);
      QCOMPARE(reader.read(0).image.format().colour.matrix, matrix);
    }
  }

  void overrides_change_the_colour_the_rate_and_the_track() {
    const MediaFolder here;
    Source source = here.make(kClip + "-map 0 -map 0 -filter:v:1 negate -preset ultrafast", "two.mp4");
    SourceReader reader(cpu(), source);
    source.format = {.rate = 60, .matrix = ColourMatrix::bt2020, .range = ColourRange::full};
    source.track = 1;
    reader.set_source(source);
    QCOMPARE(reader.info().duration_seconds, Rational(40, 60));
    QCOMPARE(reader.read(0).image.format().colour.matrix, ColourMatrix::bt2020);
    QCOMPARE(reader.read(0).image.format().colour.range, ColourRange::full);
    const QByteArray second = here.ffmpeg("-i two.mp4 -map 0:1 -f rawvideo -");
    QVERIFY(read_all(cpu(), reader) == second);
    source.track = 2;
    VERIFY_REFUSED("no video track 2", reader.set_source(source));
    QVERIFY(read_all(cpu(), reader) == second);
  }

  void pictures_that_change_their_size_are_scaled_to_the_first_data() { add_device_rows(); }
  void pictures_that_change_their_size_are_scaled_to_the_first() {
    FETCH_DEVICE(device);
    const MediaFolder here;
    const QString grey = "-f lavfi -i nullsrc=s=%1:d=0.2,geq=%2:128:128 -qp 1 -f h264 -";
    here.write(
        "a.h264",
        (here.ffmpeg(grey.arg("192x160", "50")) + here.ffmpeg(grey.arg("320x240", "200"))).toStdString());
    SourceReader reader(device, here.source("a.h264"));
    const QByteArray frames = read_all(device, reader);
    QCOMPARE(frames.size(), 10 * kClipFrameBytes);
    QCOMPARE(frame_of(frames, 4).count('\x32'), 192 * 160);
    QCOMPARE(frame_of(frames, 5).count('\xC8'), 192 * 160);
  }

  void real_cameras_data() { add_device_rows(); }
  void real_cameras() {
    REQUIRE_DATA();
    FETCH_DEVICE(device);
    for (const char* name : {"footage/theta-video/theta1.m4v", "footage/insv/sample.insv"}) {
      const std::string path = data_path(name).toStdString();
      SourceReader reader(device, {.files = {path}});
      QCOMPARE(reader.info().rate, Rational(30000, 1001));
      QCOMPARE(reader.read(0).image.format().colour.range, ColourRange::full);
      QVERIFY(reader.info().sound);
      QVERIFY(read_all(device, reader) == MediaFolder().frames(path, "yuvj420p"));
      QCOMPARE(reader.decoder().on_gpu, device->is_cuda());
    }
  }
};

QTEST_GUILESS_MAIN(VideoReadingTest)
#include "video_reading_test.moc"

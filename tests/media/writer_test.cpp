// What we write, as FFmpeg reads it.
#include "compute/media/write/writer.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "compute/core/names.h"
#include "tests/media/media_folder.h"

using namespace seamline;
using namespace seamline::test;

namespace {

constexpr Size kSize{128, 64};

/// Writes frames from packed bytes, which it repeats.
void write_frames(Writer& writer, QByteArray bytes, int count,
                  const std::shared_ptr<Device>& device = cpu()) {
  const auto length = static_cast<qsizetype>(writer.format().packed_bytes());
  if (bytes.isEmpty()) bytes.fill('\1', length);
  for (int i = 0; i < count; ++i) {
    const Image image = Image::allocate(device, writer.format());
    auto* data = reinterpret_cast<std::uint8_t*>(bytes.data()) + i * length % bytes.size();
    const auto queue = device->make_queue();
    queue->copy(ImageView::packed(writer.format(), data), image.view());
    queue->wait();
    writer.write(image);
  }
}

void write_file(const WriterOptions& options, int count = 1) {
  const auto writer = Writer::open(cpu(), options);
  write_frames(*writer, {}, count);
  writer->finish();
}

template <class Sample>
std::span<const Sample> samples_of(const QByteArray& bytes) {
  return {reinterpret_cast<const Sample*>(bytes.data()), bytes.size() / sizeof(Sample)};
}

template <class Sample>
double rms_error(const QByteArray& a, const QByteArray& b) {
  const auto x = samples_of<Sample>(a);
  const auto y = samples_of<Sample>(b);
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += std::pow(static_cast<double>(x[i]) - y[i], 2);
  return std::sqrt(sum / static_cast<double>(x.size()));
}

/// As a fraction of full scale.
double rms_error(const QByteArray& a, const QByteArray& b, const PixelFormatInfo& info) {
  if (a.size() != b.size()) return 1;
  if (info.is_float()) return rms_error<float>(a, b);
  return (info.bytes == 1 ? rms_error<std::uint8_t>(a, b) : rms_error<std::uint16_t>(a, b)) /
         info.full_scale();
}

}  // namespace

class WriterTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { REQUIRE_PROGRAM("ffmpeg"); }

  void every_output_holds_what_was_written_data() {
    QTest::addColumn<int>("backend");
    QTest::addColumn<QStringList>("words");
    // The file, its codec, its pixels, and the error allowed in thousandths of full scale.
    for (const char* row :
         {"a.mp4 h264 yuv420p 15",        "a.mov h264 yuv422p10le 15",  "a.mkv h264 yuv444p 15",
          "a.mp4 hevc yuv420p 20",        "a.mov hevc yuv420p10le 20",  "a.mkv hevc yuv420p10le 20",
          "a.mp4 av1 yuv420p 20",         "a.mkv av1 yuv420p10le 20",   "a.mov prores yuv422p10le 5",
          "a.mkv prores yuv422p10le 5",   "a.mov prores yuv444p10le 5", "a.mkv ffv1 yuv420p10le 0",
          "a.mov ffv1 gbrp16le 0",        "a.mkv ffv1 gray16le 0",      "a.y4m rawvideo yuv420p 0",
          "a.y4m rawvideo yuv444p10le 0", "a.y4m rawvideo gray16le 0",  "a%d.png png rgb24 0",
          "a%03d.png png rgba64le 0",     "a%d.png png gray16le 0",     "a%d.tif tiff rgba 0",
          "a%d.tif tiff rgb48le 0",       "a%d.jpg mjpeg yuv420p 10",   "a%d.jpg mjpeg yuv444p 10",
          "a%d.exr exr gbrapf32le 1"}) {
      const QStringList words = QString(row).split(' ');
      QTest::addRow("cpu %s", row) << static_cast<int>(cpu()->backend()) << words;
      if (words[2] == "yuv420p" && words[1] != "av1")
        QTest::addRow("cuda %s", row) << static_cast<int>(Backend::cuda) << words;
    }
  }
  void every_output_holds_what_was_written() {
    FETCH_DEVICE(device);
    QFETCH(QStringList, words);
    const MediaFolder here;
    const std::string name = words[0].toStdString();
    WriterOptions options{.path = here / name, .size = kSize, .rate = {30000, 1001}, .sphere_degrees = 360};
    options.settings.pixels = find_pixel_format(words[2].toStdString()).value();
    for (std::size_t i = 0; i < kNames<Codec>.size(); ++i) {
      if (kNames<Codec>[i] == words[1].toStdString()) options.settings.codec = static_cast<Codec>(i);
    }
    const auto writer = Writer::open(device, options);
    const QString picture = kClip + "-frames:v 5 -s 128x64 -f rawvideo -pix_fmt %1 -";
    write_frames(*writer,
                 here.ffmpeg(picture.arg(std::string(describe(writer->format().pixels).name).c_str())), 5,
                 device);
    QVERIFY(!exists(numbered_path(options.path, 0)));
    writer->finish();

    const bool stills = output_kind(options.path) == OutputKind::sequence;
    QCOMPARE(here.file_count(), stills ? 5 : 1);
    QCOMPARE(here.probe(name, "stream=codec_name"), {words[1]});
    if (!stills) QCOMPARE(here.probe(name, "stream=r_frame_rate"), {"30000/1001"});
    const QString stored = words[1] == "mjpeg" ? QString(words[2]).replace("yuv", "yuvj") : words[2];
    QCOMPARE_LE(rms_error(here.frames(name, stored.toStdString()), here.ffmpeg(picture.arg(words[2])),
                          describe(*options.settings.pixels)),
                words[3].toDouble() / 1000);
  }

  void colour_and_sphere_tags_reach_every_container() {
    const MediaFolder here;
    const ImageFormat hdr{
        {},
        PixelFormat::p010,
        {.matrix = ColourMatrix::bt2020, .transfer = Transfer::hlg, .primaries = Primaries::bt2020}};
    for (const std::string name : {"a.mp4", "a.mov", "a.mkv"}) {
      for (const Codec codec : codecs_for(name)) {
        const auto what = fmt::format("{} {}", name, name_of(codec));
        write_file({.path = here / name,
                    .overwrite = Overwrite::allow,
                    .size = kSize,
                    .settings = {codec},
                    .footage = hdr,
                    .sphere_degrees = 180,
                    .fastest = true});
        const QString tags = here.probe(name,
                                        "stream=color_space,color_transfer,color_primaries:stream_side_data="
                                        "projection,bound_left,bound_top")
                                 .join(' ');
        QVERIFY2(tags.startsWith("bt2020nc arib-std-b67 bt2020 tiled equirectangular 64 32"),
                 qPrintable(what.c_str() + (": " + tags)));
      }
    }
    write_file({.path = here / "b.mp4",
                .size = kSize,
                .settings = {.matrix = ColourMatrix::bt601, .range = ColourRange::full}});
    QCOMPARE(here.probe("b.mp4", "stream=color_range,color_space,color_transfer:stream_side_data").join(' '),
             "pc smpte170m bt709");
    const std::string file = contents_of(here / "b.mp4");
    QCOMPARE_LT(file.find("moov"), file.find("mdat"));
    for (const char* name : {"a.png", "a.tif"}) {
      write_file({.path = here / name, .size = kSize, .sphere_degrees = 180});
      QVERIFY2(contents_of(here / name).find("GPano:CroppedAreaLeftPixels=\"64\"") != std::string::npos,
               name);
    }
  }

  void sound_is_in_step_and_as_long_as_the_pictures() {
    const MediaFolder here;
    for (const auto& [name, codec] :
         {std::pair("a.mp4", Codec::h264), {"a.mkv", Codec::h264}, {"a.mov", Codec::prores}}) {
      int asked = 0;
      const auto click = [&](std::span<float> samples) {
        for (float& sample : samples) sample = asked++ == 2 * 24024 + 1 ? 0.9F : 0;
      };
      write_file({.path = here / name,
                  .size = kSize,
                  .rate = {30000, 1001},
                  .settings = {codec},
                  .sound = SoundTrack{48000, 2, click}},
                 30);
      QCOMPARE(asked, 2 * 48048);
      QCOMPARE(here.probe(name, "stream=start_time", "v") + here.probe(name, "stream=start_time", "a"),
               QStringList(2, "0.000000"));
      QCOMPARE_LE(std::abs(here.probe(name, "format=duration").value(0).toDouble() - 1.001), 0.001);
      const QByteArray bytes = here.ffmpeg(QString("-i %1 -f f32le -").arg(name));
      const auto sound = samples_of<float>(bytes);
      QCOMPARE(std::ranges::max_element(sound) - sound.begin(), 2 * 24024 + 1);
    }
  }

  void the_keyframe_interval_and_the_quality_are_obeyed() {
    const MediaFolder here;
    write_file({.path = here / "a.mp4", .size = kSize, .fastest = true, .keyframe_interval = 4}, 10);
    QCOMPARE(here.probe("a.mp4", "frame=pict_type").join(""), "IPPPIPPPIP");

    for (const char* name : {"b.mp4", "b.jpg"}) {
      std::uintmax_t smaller = 0;
      for (const int quality : {1, 50, 100}) {
        const auto writer = Writer::open(cpu(), {.path = here / name,
                                                 .overwrite = Overwrite::allow,
                                                 .size = {192, 160},
                                                 .settings = {.quality = quality}});
        write_frames(*writer, here.ffmpeg(kClip + "-frames:v 1 -f rawvideo -"), 1);
        writer->finish();
        QCOMPARE_GT(file_size(here / name), smaller);
        smaller = file_size(here / name);
      }
    }
  }

  void awkward_sizes_are_written_or_refused_at_the_start() {
    const MediaFolder here;
    for (const Codec codec : codecs_for("a.mkv")) {
      for (const Size size : {Size{2, 2}, Size{17, 9}, Size{131, 67}, Size{130, 66}, Size{16500, 64}}) {
        const WriterOptions options{.path = here / "a.mkv",
                                    .overwrite = Overwrite::allow,
                                    .size = size,
                                    .settings = {codec},
                                    .fastest = true};
        const std::string what = fmt::format("{} {}x{}", name_of(codec), size.width, size.height);
        std::unique_ptr<Writer> writer;
        const std::string refusal = refusal_of([&] { writer = Writer::open(cpu(), options); });
        if (!writer) {
          QVERIFY2(size.width < 64 || size.width > 16384, refusal.c_str());
          QVERIFY2(refusal.find("another size") != std::string::npos, refusal.c_str());
          continue;
        }
        write_frames(*writer, {}, 2);
        writer->finish();
        QVERIFY2(here.frames("a.mkv", "gray").size() == 2 * size.width * size.height, what.c_str());
      }
    }
  }

  void what_a_file_cannot_hold_is_refused() {
    const MediaFolder here;
    const auto open = [&](const char* name, const ExportSettings& settings) {
      return Writer::open(cpu(), {.path = here / name, .size = kSize, .settings = settings});
    };
    VERIFY_REFUSED("its type is unknown", open("a.avi", {}));
    VERIFY_REFUSED("cannot hold prores", open("a.mp4", {Codec::prores}));
    VERIFY_REFUSED("cannot hold the pixel format rgba", open("a.mp4", {.pixels = PixelFormat::rgba}));
    VERIFY_REFUSED("only read", open("a.raw", {.pixels = PixelFormat::bayer_rggb8}));
    VERIFY_REFUSED("does not exist", open("none/a.mp4", {}));
    VERIFY_REFUSED("no frames", open("a.mp4", {})->finish());
    here.write("a3.png", "mine");
    VERIFY_REFUSED("a3.png: it already exists",
                   Writer::open(cpu(), {.path = here / "a%d.png", .size = kSize, .frame_count = 4}));
    QCOMPARE(here.file_count(), 1);
  }

  void the_shortest_videos_have_their_length() {
    const MediaFolder here;
    for (const Codec codec : codecs_for("a.mp4")) {
      for (const int frames : {1, 2, 3}) {
        write_file({.path = here / "a.mp4",
                    .overwrite = Overwrite::allow,
                    .size = kSize,
                    .rate = 10,
                    .settings = {codec}},
                   frames);
        QCOMPARE(here.probe("a.mp4", "stream=start_time,duration").join(' '),
                 fmt::format("0.000000 0.{}00000", frames).c_str());
      }
    }
  }

  void an_abandoned_output_leaves_nothing() {
    const MediaFolder here;
    for (const CodecSupport& support : codec_support(cpu())) {
      for (const int frames : {0, 1, 20}) {
        const auto writer = Writer::open(
            cpu(), {.path = here / "a.mkv", .size = kSize, .settings = {support.codec}, .fastest = true});
        QCOMPARE(writer->encoder(), support.encoder);
        write_frames(*writer, {}, frames);
      }
    }
    write_frames(*Writer::open(cpu(), {.path = here / "a%d.png", .size = kSize}), {}, 20);
    QCOMPARE(here.file_count(), 0);
  }

  void a_still_can_be_cancelled() {
    const MediaFolder here;
    std::stop_source stop;
    auto writer = Writer::open(cpu(), {.path = here / "a.exr", .size = kSize, .stop = stop.get_token()});
    const Image picture = ImagePool(cpu()).acquire(writer->format());
    stop.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, writer->write(picture));
    writer.reset();
    QCOMPARE(here.file_count(), 0);
  }

  void a_full_disk_is_named_and_loses_nothing() {
    const MediaFolder here;
    std::signal(SIGXFSZ, SIG_IGN);
    for (const char* name : {"a.mp4", "a.mov", "a.mkv", "a.png", "a.jpg", "a.y4m", "a.raw"}) {
      const WriterOptions options{
          .path = here / name, .overwrite = Overwrite::allow, .size = kSize, .sphere_degrees = 360};
      write_file(options);
      const std::string earlier = contents_of(here / name);
      // Space runs out at the very last byte.
      rlimit usual{};
      getrlimit(RLIMIT_FSIZE, &usual);
      const rlimit tight{earlier.size() - 1, usual.rlim_max};
      setrlimit(RLIMIT_FSIZE, &tight);
      const std::string cause = refusal_of([&] { write_file(options); });
      setrlimit(RLIMIT_FSIZE, &usual);
      QVERIFY2(cause.find(std::string(name) + ": the file is larger") != std::string::npos, cause.c_str());
      QVERIFY(contents_of(here / name) == earlier);
      QCOMPARE(here.file_count(), 1);

      remove(here / name);
      create_symlink("/dev/full", here / name);
      VERIFY_REFUSED("the disk is full", write_file(options));
      remove(here / name);
    }
  }

  void standard_output_gets_bare_frames_until_its_reader_leaves() {
    std::signal(SIGPIPE, SIG_IGN);
    std::array<int, 2> ends{};
    QCOMPARE(pipe(ends.data()), 0);
    const int usual = dup(STDOUT_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    std::string received(64, '\0');
    const std::string refusal = refusal_of([&] {
      const auto writer =
          Writer::open(cpu(), {.path = "-", .size = {3, 2}, .settings = {.pixels = PixelFormat::nv12}});
      write_frames(*writer, "ABCDEFuvUV", 2);
      received.resize(read(ends[0], received.data(), received.size()));
      close(ends[0]);
      write_frames(*writer, {}, 1);
    });
    dup2(usual, STDOUT_FILENO);
    close(usual);
    close(ends[1]);
    QCOMPARE(received, "ABCDEFuvUVABCDEFuvUV");
    QVERIFY2(refusal.find("closed the pipe") != std::string::npos, refusal.c_str());
  }
};

QTEST_GUILESS_MAIN(WriterTest)
#include "writer_test.moc"

// Stills, numbered sequences and bare frames.
#include "tests/media/media_folder.h"

using namespace seamline;
using namespace seamline::test;

class OtherReadingTest : public QObject {
  Q_OBJECT

 private slots:
  void stills_keep_every_sample_data() { add_device_rows(); }
  void stills_keep_every_sample() {
    REQUIRE_PROGRAM("ffmpeg");
    FETCH_DEVICE(device);
    const MediaFolder here;
    // The file, what FFmpeg stores in it, and what we deliver.
    const std::array<const char*, 3> cases[] = {
        {"a.png", "rgb24", "rgb24"},        {"a.png", "rgb48be", "rgb48le"},
        {"a.png", "rgba64be", "rgba64le"},  {"a.png", "gray16be", "gray16le"},
        {"a.png", "pal8", "rgba"},          {"a.tif", "rgb48le", "rgb48le"},
        {"a.tif", "gray", "gray"},          {"a.jpg", "yuvj422p", "yuvj422p"},
        {"a.bmp", "bgr24", "bgr24"},        {"a.tga", "bgr24", "bgr24"},
        {"a.pgm", "gray16be", "gray16le"},  {"a.dpx", "gbrp10le", "gbrp10le"},
        {"a.exr", "gbrpf32le", "gbrpf32le"}};
    for (const auto& [name, stored, delivered] : cases) {
      SourceReader reader(device, here.make(kClip + "-frames:v 1 -s 67x33 -pix_fmt " + stored, name));
      QCOMPARE(reader.info().kind, SourceKind::still);
      QVERIFY2(read_all(device, reader) == here.frames(name, delivered), stored);
      QCOMPARE(reader.read(100).image.serial(), reader.read(0).image.serial());
      QCOMPARE(reader.read(0).image.format().colour.transfer == Transfer::linear, name == QString("a.exr"));
    }
  }

  void a_still_is_known_by_its_contents() {
    REQUIRE_PROGRAM("ffmpeg");
    const MediaFolder here;
    here.make(kClip + "-frames:v 1", "a.jpg");
    here.make(kClip + "-frames:v 1 -s 32x32", "thumbnail.jpg");
    const std::string jpeg = contents_of(here / "a.jpg");
    // Cameras append previews, films and calibrations.
    for (const std::string& tail : {std::string(), contents_of(here / "thumbnail.jpg") + "calibration"}) {
      for (const char* name : {"b.JPG", "b.png", "b.insp", "b", "50%d.jpg", "a:b [1]*.jpg"}) {
        SourceReader reader(cpu(), {.files = {here.write(name, jpeg + tail)}});
        QVERIFY2(reader.info().kind == SourceKind::still, name);
        QVERIFY2(read_all(cpu(), reader) == here.frames("a.jpg", "yuvj420p"), name);
      }
    }
  }

  void exif_orientation_is_reported_but_not_applied() {
    REQUIRE_PROGRAM("ffmpeg");
    const MediaFolder here;
    here.make(kClip + "-frames:v 1", "a.jpg");
    // One entry: orientation 6, to be turned 90° clockwise.
    const QByteArray exif =
        QByteArray::fromHex("ffe10022 457869660000 4d4d002a00000008 0001 011200030000000100060000 00000000");
    const SourceInfo info =
        probe({.files = {here.write("b.jpg", contents_of(here / "a.jpg").insert(2, exif.toStdString()))}});
    QCOMPARE(info.rotation_degrees, 90);
    QCOMPARE(info.format.size, (Size{192, 160}));

    const std::string broken = QByteArray(exif).replace("MM", "??").toStdString();
    SourceReader reader(cpu(),
                        {.files = {here.write("c.jpg", contents_of(here / "a.jpg").insert(2, broken))}});
    QVERIFY(read_all(cpu(), reader) == here.frames("a.jpg", "yuvj420p"));
  }

  void a_lost_picture_keeps_a_sequence_in_step() {
    const MediaFolder here;
    for (const int number : {998, 999, 1001, 1003}) {
      here.write(fmt::format("100%d/f{:03}.pgm", number), fmt::format("P5 1 1 255 {}", number % 10));
    }
    here.write("100%d/f1002.pgm", "P5 2 1 255 xx");
    here.write("100%d/f0999.pgm", "P5 1 1 255 x");
    std::string notes;
    SourceReader reader(cpu(), here.source("100%d/f%03d.pgm"),
                        {.on_note = [&](auto& note) { notes += note; }});
    QCOMPARE(reader.info().kind, SourceKind::sequence);
    QCOMPARE(read_all(cpu(), reader), "899113");
    QVERIFY2(notes.find("f1000.pgm") != std::string::npos &&
                 notes.find("f1002.pgm: it is 2x1") != std::string::npos,
             notes.c_str());
    VERIFY_REFUSED("no file has that name", probe(here.source("g%d.pgm")));
  }

  // Even steps have the next pictures decoded ahead.
  void a_sequence_is_read_in_any_steps() {
    const MediaFolder here;
    for (int i = 0; i < 26; ++i)
      here.write(fmt::format("{}.pgm", i), fmt::format("P5 1 1 255 {}", static_cast<char>('a' + i)));
    SourceReader reader(cpu(), here.source("%d.pgm"));
    for (const int frame : {1, 2, 3, 4, 6, 7, 10, 13, 16, 16, 23, 24, 25, 24, 23, 22, 6, 4, 2, 0, 1})
      QCOMPARE(read_frame(cpu(), reader, frame), QByteArray(1, static_cast<char>('a' + frame)));
  }

  void bare_frames_of_every_format_come_as_stored_data() { add_device_rows(); }
  void bare_frames_of_every_format_come_as_stored() {
    FETCH_DEVICE(device);
    const MediaFolder here;
    for (const PixelFormatInfo& info : pixel_formats()) {
      const ImageFormat format{{7, 5}, info.format};
      std::string bytes(2 * format.packed_bytes(), '\0');
      for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(i * 7 % 251);
      SourceReader reader(device,
                          {.files = {here.write("a.dump", "head" + bytes)},
                           .format = {.pixels = info.format, .size = format.size, .header_bytes = 4}});
      QCOMPARE(reader.info().frame_count(), 2);
      const ImageView second =
          ImageView::packed(format, reinterpret_cast<std::uint8_t*>(&bytes[bytes.size() / 2]));
      QVERIFY2(read_frame(device, reader, 1) == packed(device, Image::borrow(second, nullptr)),
               std::string(info.name).c_str());
    }
  }

  void a_stride_pads_every_plane_alike() {
    const MediaFolder here;
    Source source{.files = {here.write("a.yuv", "ABCD..EFGH..uU.vV.")},
                  .format = {.pixels = PixelFormat::yuv420p, .size = Size{4, 2}, .stride_bytes = 6}};
    SourceReader reader(cpu(), source);
    QCOMPARE(read_all(cpu(), reader), "ABCDEFGHuUvV");
    QCOMPARE(reader.info().format.colour.range, ColourRange::limited);

    source.format.stride_bytes = 0;
    VERIFY_REFUSED("18 bytes make 1 frames of 12 bytes with 6 left over", probe(source));
    source.format.stride_bytes = 3;
    VERIFY_REFUSED("less than a row", probe(source));
    source.format.size = {100000, 100000};
    VERIFY_REFUSED("100000x100000", probe(source));
    VERIFY_REFUSED("--in-format", probe(here.source("a.yuv")));
  }
};

QTEST_GUILESS_MAIN(OtherReadingTest)
#include "other_reading_test.moc"

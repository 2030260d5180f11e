// Which files stay on the GPU, and why the others do not.
#include <future>

#include "tests/media/media_folder.h"

using namespace seamline;
using namespace seamline::test;

class NvdecTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { REQUIRE_PROGRAM("ffmpeg"); }

  void what_nvdec_refuses_is_decoded_beside_what_it_takes_data() { add_device_rows(); }
  void what_nvdec_refuses_is_decoded_beside_what_it_takes() {
    FETCH_DEVICE(device);
    const MediaFolder here;
    SourceReader small(device, here.make(kClip + "-preset ultrafast", "small.mp4"));
    const std::pair<QString, const char*> cases[] = {{"-s 5760x2880 -preset ultrafast", "5760x2880"},
                                                     {"-pix_fmt yuv444p", "yuv444p"},
                                                     {"-c:v prores", "prores"}};
    for (const auto& [encoding, cause] : cases) {
      SourceReader reader(device, here.make(kClip + "-frames:v 2 " + encoding, "a.mov"));
      QVERIFY(read_all(device, reader) == here.frames("a.mov", reader.info().stored_pixels));
      QCOMPARE(reader.read(0).image.on_gpu(), device->is_cuda());
      const DecoderInfo decoder = reader.decoder();
      QVERIFY(!decoder.on_gpu);
      QVERIFY2(decoder.reason.find(device->is_cuda() ? cause : "CPU") != std::string::npos,
               decoder.reason.c_str());
    }
    QVERIFY(read_all(device, small) == here.frames("small.mp4", "yuv420p"));
    QCOMPARE(small.decoder().on_gpu, device->is_cuda());

    small.set_source({.files = small.source().files, .format = {.software_decode = true}});
    QVERIFY(!small.decoder().on_gpu);
  }

  void eight_streams_of_sixteen_references_stay_on_nvdec_data() { add_device_rows(); }
  void eight_streams_of_sixteen_references_stay_on_nvdec() {
    FETCH_DEVICE(device);
    const MediaFolder here;
    const Source source = here.make(kClip + "-refs 16", "refs.mp4");
    const QByteArray truth = here.frames("refs.mp4", "yuv420p");
    std::vector<std::future<SourceReader*>> opening;
    std::array<std::optional<SourceReader>, 8> readers;
    for (auto& reader : readers) {
      opening.push_back(std::async(std::launch::async, [&] { return &reader.emplace(device, source); }));
    }
    for (auto& opened : opening) {
      SourceReader& reader = *opened.get();
      // Pictures that a caller keeps must not use up the decoder's surfaces.
      std::vector<Image> kept;
      for (int i = 0; i < 40; ++i) kept.push_back(reader.read({i, 30}).image);
      QByteArray frames;
      for (const Image& image : kept) frames += packed(device, image);
      QVERIFY(frames == truth);
      QVERIFY2(reader.decoder().on_gpu == device->is_cuda(), reader.decoder().reason.c_str());
    }
  }

  void ten_bit_bars_have_their_published_values_data() { add_device_rows(); }
  void ten_bit_bars_have_their_published_values() {
    FETCH_DEVICE(device);
    const MediaFolder here;
    SourceReader reader(
        device, here.make("-f lavfi -i smptehdbars=s=640x360:d=0.2 -pix_fmt yuv420p10le" + kHevc + ":qp=4",
                          "ten.mp4"));
    const Image image = reader.read(0).image;
    QCOMPARE(reader.decoder().on_gpu, device->is_cuda());
    QCOMPARE(reader.info().format.pixels, PixelFormat::yuv420p10);
    // SMPTE RP 219's 75% bars in eight bits, which is how FFmpeg draws them.
    constexpr int kBars[7][3] = {{180, 128, 128}, {168, 44, 136}, {145, 147, 44}, {133, 63, 52},
                                 {63, 193, 204},  {51, 109, 212}, {28, 212, 120}};
    const QByteArray bytes = packed(device, image);
    const auto* luma = reinterpret_cast<const std::uint16_t*>(bytes.data());
    for (int bar = 0; bar < 7; ++bar) {
      const int x = 114 + 69 * bar;
      const int chroma = 640 * 360 + 50 * 320 + x / 2;
      const int found[] = {luma[100 * 640 + x], luma[chroma], luma[chroma + 320 * 180]};
      for (int i = 0; i < 3; ++i) QCOMPARE_LE(std::abs(found[i] - 4 * kBars[bar][i]), 2);
    }
  }
};

QTEST_GUILESS_MAIN(NvdecTest)
#include "nvdec_test.moc"

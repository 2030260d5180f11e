// `seamline depth`, run as a user would.
#include <QRegularExpression>

#include "tests/cli/workspace.h"
#include "tests/stereo/pairs.h"

using namespace seamline;
using namespace seamline::test;

namespace {

const QString kNoise = "-f lavfi -i nullsrc=s=4400x128,format=gray,geq=random(1)*255";

Plain<float> from_pfm(const QByteArray& bytes) {
  const auto header =
      QRegularExpression(R"(^Pf\n(\d+) (\d+)\n-1\.0\n)").match(QString::fromLatin1(bytes.left(40)));
  const Size size{header.captured(1).toInt(), header.captured(2).toInt()};
  const std::vector<float> stored = samples_of<float>(bytes.mid(header.capturedLength()));
  Plain<float> plain{size};
  for (int y = size.height - 1; y >= 0; --y) {
    for (int x = 0; x < size.width; ++x)
      plain.values.push_back(stored.at(std::size_t{1} * y * size.width + x));
  }
  return plain;
}

template <class Sample>
double median_sample(const QByteArray& bytes) {
  std::vector<Sample> values = samples_of<Sample>(bytes);
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

}  // namespace

class CliDepthTest : public QObject {
  Q_OBJECT

  Workspace work_;

  /// Cuts the left and the right from one picture, with a filter each.
  void cut(const QString& source, const QString& left, const QString& right, const QString& outputs) const {
    const QStringList names = outputs.split(' ');
    const QString count = outputs.endsWith(".png") ? "-frames:v 1" : "-frames:v 12 -c:v ffv1";
    work_.ffmpeg(QString("%1 -filter_complex split[a][b];[a]%2[l];[b]%3[r] -map [l] %4 %5 -map [r] %4 %6")
                     .arg(source, left, right, count, names[0], names[1]));
  }

  [[nodiscard]] Plain<float> disparity(const QString& arguments) const {
    work_.seamline("depth " + arguments + " -o d.pfm --overwrite");
    return from_pfm(work_.read("d.pfm"));
  }

 private slots:
  void initTestCase() {
    REQUIRE_PROGRAM("ffmpeg");
    cut(kNoise, "crop=320:128:0:0", "crop=320:128:20:0", "left.png right.png");
    // 400 px * 0.1 m / (20 + 5) px is 1.6 m.
    work_.write("calib.txt",
                "cam0=[400 0 150; 0 400 60; 0 0 1]\r\ncam1=[ 400 0 155 ; 0 400 60 ; 0 0 1 ] \r\n doffs= 5\r\n"
                "baseline=100\r\nwidth=320\r\nheight=128\r\nndisp=64\r\n");
  }

  void too_short_a_range_data() { add_device_names(); }
  void too_short_a_range() {
    FETCH_DEVICE_OPTION();
    cut(kNoise, "crop=3840:128:0:0", "crop=3840:128:200:0", "L.png R.png");
    for (const QString method : {"census", "sgm"}) {
      const QString call = "L.png R.png --method " + method + device;
      const Plain<float> found = disparity(call);
      QVERIFY(std::abs(median_of(found) - 200) < 0.05);
      VERIFY_ABOVE(percent_valid(found), 93);
      const Outcome outcome = work_.attempt("depth " + call + " --disparities 0:127 -o d.pfm --overwrite");
      QVERIFY2(outcome.status == 0 && outcome.err.contains("outside the range 0:127"), outcome.err);
      QCOMPARE(percent_valid(from_pfm(work_.read("d.pfm"))), 0);
    }
  }

  void sub_pixel_values_data() { add_device_names(); }
  void sub_pixel_values() {
    FETCH_DEVICE_OPTION();
    cut(kNoise + ",gblur=3", "crop=2048:128:0:0,scale=512:128", "crop=2048:128:37:0,scale=512:128",
        "L.png R.png");
    for (const QString method : {"census", "sgm"})
      QVERIFY(std::abs(median_of(disparity("L.png R.png --method " + method + device)) - 9.25) < 0.15);
  }

  void tiny_pictures_data() { add_device_names(); }
  void tiny_pictures() {
    FETCH_DEVICE_OPTION();
    work_.ffmpeg(kNoise + " -vf crop=22:8 -frames:v 1 tiny.png");
    const QByteArray first = work_.seamline("depth tiny.png tiny.png -o -" + device);
    QCOMPARE(first.size(), 22 * 8 * 4);
    for (const float value : samples_of<float>(first)) QVERIFY(std::abs(value) < 0.5 || value == INFINITY);
    for (int run = 1; run < (device.endsWith("cpu") ? 20 : 5); ++run)
      QCOMPARE(work_.seamline("depth tiny.png tiny.png -o -" + device), first);
  }

  void one_file_holds_both_views_data() { add_device_names(); }
  void one_file_holds_both_views() {
    FETCH_DEVICE_OPTION();
    work_.ffmpeg("-i left.png -i right.png -lavfi hstack across.png");
    work_.ffmpeg("-i left.png -i right.png -lavfi vstack down.png");
    const QString rest = " --calibration calib.txt --content distance -o -" + device;
    const QByteArray apart = work_.seamline("depth left.png right.png" + rest);
    QCOMPARE(work_.seamline("depth across.png" + rest), apart);
    QCOMPARE(
        work_.seamline("depth down.png --layout top-bottom --overwrite --save-project down.seamline" + rest),
        apart);
    QCOMPARE(work_.seamline("depth down.seamline --content distance -o -" + device), apart);
  }

  void every_output_has_its_unit_data() { add_device_names(); }
  void every_output_has_its_unit() {
    FETCH_DEVICE_OPTION();
    const QString call = "depth left.png right.png --calibration calib.txt --overwrite" + device + " -o ";
    const QByteArray bare = work_.seamline(call + "-");
    QCOMPARE(work_.json(call + "d.pfm")["unit"], "pixels");
    QVERIFY(from_pfm(work_.read("d.pfm")).values == samples_of<float>(bare));
    QCOMPARE(samples_of<float>(bare).at(320 * 64 + 3), INFINITY);
    work_.seamline(call + "d.exr");
    QCOMPARE(work_.frames("d.exr", "grayf32le"), bare);

    QCOMPARE(work_.json(call + "d.raw --content distance")["unit"], "metres");
    QVERIFY(std::abs(median_sample<float>(work_.read("d.raw")) - 1.6) < 0.002);
    QCOMPARE(work_.json(call + "d.png")["unit"], "millimetres");
    const QByteArray millimetres = work_.frames("d.png", "gray16le");
    QCOMPARE(median_sample<std::uint16_t>(millimetres), 1600);
    QCOMPARE(samples_of<std::uint16_t>(millimetres).at(320 * 64 + 3), 0);
    QCOMPARE(work_.json(call + "d.mkv --pixel-format depth-yuv420")["encoder"], "ffv1");
    QCOMPARE(median_sample<std::uint16_t>(
                 work_.seamline("convert d.mkv --in-format depth-yuv420 --pixel-format depth-mm -o -")),
             1600);

    work_.seamline(call + "d.ply");
    const QByteArray cloud = work_.read("d.ply");
    const QByteArray points = cloud.mid(cloud.indexOf("end_header\n") + 11);
    const auto valid =
        std::ranges::count_if(samples_of<float>(bare), [](float value) { return value < INFINITY; });
    QVERIFY(cloud.contains(QString("element vertex %1\n").arg(valid).toLatin1()) &&
            cloud.contains("unit: metres"));
    QCOMPARE(points.size(), valid * 15);
    const std::vector<float> last = samples_of<float>(points.right(15).left(12));
    QVERIFY(std::hypot(last[0] - (319 - 150) * 0.004, last[1] - (127 - 60) * 0.004, last[2] - 1.6) < 0.03);
    QCOMPARE(points.back(), work_.frames("left.png", "gray").back());

    QCOMPARE(work_.json(call + "near.png --colours 1.7:9")["unit"], "colour");
    work_.seamline(call + "far.png --colours 0.5:1.5");
    const auto green = [&](const char* file, int x) {
      return static_cast<std::uint8_t>(work_.frames(file).at(3 * (320 * 64 + x) + 1));
    };
    QVERIFY(green("near.png", 160) > 200 && green("far.png", 160) < 60 && green("near.png", 3) == 0);
    work_.seamline(call + "picture.png --picture 1");
    QCOMPARE(work_.frames("picture.png"), work_.frames("left.png"));
  }

  void without_a_baseline_distance_is_relative() {
    const QString call = "depth left.png right.png --overwrite --content distance -o ";
    QCOMPARE(work_.json(call + "d.pfm")["unit"], "relative");
    QVERIFY(work_.attempt(call + "d.png").err.contains("positions are not known"));
    QCOMPARE(work_.json(call + "d.pfm --baseline 0.1 --focal 500")["unit"], "metres");
    QVERIFY(std::abs(median_of(from_pfm(work_.read("d.pfm"))) - 2.5) < 0.005);
  }

  void reads_kalibr() {
    const QByteArray lens =
        "  camera_model: pinhole\n  intrinsics: [800, 800, 319.5, 127.5]\n  distortion_model: radtan\n"
        "  distortion_coeffs: [1e-6, 0, 0, 0]\n  resolution: [640, 256]\n";
    work_.write("chain.yaml",
                "cam0:\n" + lens + "cam1:\n" + lens +
                    "  T_cn_cnm1: [[1, 0, 0, -0.2], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]\n");
    const Plain<float> metres = disparity("left.png right.png --calibration chain.yaml --content distance");
    QVERIFY(metres.size == Size(320, 128) && std::abs(median_of(metres) - 4) < 0.01);
  }

  void any_frames_equal_those_of_the_whole_data() { add_device_names(); }
  void any_frames_equal_those_of_the_whole() {
    FETCH_DEVICE_OPTION();
    cut("-f lavfi -i nullsrc=s=560x64,format=gray,geq=random(1)*255", "crop=400:64:0:0",
        "crop=400:64:4+13*n:0", "left.mkv right.mkv");
    const QString call = "depth left.mkv right.mkv --overwrite" + device;
    constexpr qsizetype kFrame = qsizetype{400} * 64 * 4;
    const QByteArray whole = work_.seamline(call + " -o -");
    QCOMPARE(whole.size(), 12 * kFrame);
    for (int frame = 0; frame < 12; ++frame) {
      const Plain<float> found{{400, 64}, samples_of<float>(whole.mid(frame * kFrame, kFrame))};
      QVERIFY(std::abs(median_of(found) - (4 + 13 * frame)) < 0.1);
    }
    QCOMPARE(work_.seamline(call + " --frames 9:11 -o -"), whole.mid(9 * kFrame, 2 * kFrame));
    work_.seamline(call + " --frames 3:5 -o %02d.pfm");
    QVERIFY(from_pfm(work_.read("04.pfm")).values == samples_of<float>(whole.mid(4 * kFrame, kFrame)));
    work_.seamline(call + " -o colours.mp4");
    QCOMPARE(work_.stream("colours.mp4")["nb_read_frames"], "12");
  }

  void a_codecs_black_borders_give_no_depth() {
    cut(kNoise + ",gblur=1,lut=y=(val-128)*2+150", "crop=300:100:0:0,pad=400:160:50:26",
        "crop=300:100:20:0,pad=400:160:50:26", "L.png R.png");
    for (const char* side : {"L", "R"}) work_.ffmpeg(QString("-i %1.png -q:v 6 %1.jpg").arg(side));
    const Plain<float> found = disparity("L.jpg R.jpg --fill");
    int wrong = 0;
    for (int i = 0; i < std::ssize(found.values); ++i) {
      const bool inside = i % 400 >= 50 && i % 400 < 350 && i / 400 >= 26 && i / 400 < 126;
      wrong += std::isinf(found.values[i]) || (inside && std::abs(found.values[i] - 20) < 1) ? 0 : 1;
    }
    VERIFY_ABOVE(percent_valid(found), 38);
    VERIFY_ABOVE(150, wrong);
  }

  void a_rig_gives_a_sphere_data() { add_device_names(); }
  void a_rig_gives_a_sphere() {
    FETCH_DEVICE_OPTION();
    work_.seamline(
        "depth left.png right.png --baseline 0.1 --focal 400 -o x.raw --overwrite --save-project "
        "rig.seamline");
    const QString call = "depth rig.seamline --pair rig --size 1024x512 --overwrite" + device + " -o ";
    QCOMPARE(work_.json(call + "sphere.pfm")["unit"], "metres");
    const Plain<float> sphere = from_pfm(work_.read("sphere.pfm"));
    // The wall is 2 m ahead, and nothing is seen behind.
    QVERIFY(std::abs(sphere.at(512, 256) - 2) < 0.1 && std::isinf(sphere.at(0, 256)));
    work_.seamline(call + "sphere.jpg");
    QVERIFY(work_.read("sphere.jpg").contains("equirectangular"));
  }

  void a_rig_with_nothing_to_match_has_no_depth_data() { add_device_names(); }
  void a_rig_with_nothing_to_match_has_no_depth() {
    FETCH_DEVICE_OPTION();
    work_.ffmpeg("-f lavfi -i color=gray:s=320x128 -frames:v 1 grey.png");
    work_.ffmpeg("-i right.png -vf vflip other.png");
    for (const auto& [files, kind] :
         {std::pair{"grey.png grey.png", "blank"}, {"left.png other.png", "no_match"}}) {
      const QJsonObject report = work_.json(
          QString("depth %1 --baseline 0.1 --focal 400 --pair rig --size 2048x1024 --fill -o x.raw "
                  "--overwrite")
              .arg(files) +
          device);
      QCOMPARE(report["valid_fraction"], 0);
      QCOMPARE(report["hints"][0]["kind"], kind);
    }
  }

  void a_calibration_without_a_size_must_suit_the_pictures() {
    const QByteArray half_size =
        "M1: [200, 0, 79.5, 0, 200, 31.5, 0, 0, 1]\nM2: [200, 0, 79.5, 0, 200, 31.5, 0, 0, 1]\n"
        "D1: [0, 0, 0, 0, 0]\nD2: [0, 0, 0, 0, 0]\nR: [0, 0, 0]\nT: [-0.1, 0, 0]\n";
    const QString call = "depth left.png right.png --calibration half.yml --content distance -o -";
    work_.write("half.yml", half_size);
    const Outcome outcome = work_.attempt(call);
    QVERIFY2(outcome.status == 1 && outcome.err.contains("gives no picture size"), outcome.err);
    work_.write("half.yml", half_size + "width: 160\nheight: 64\n");
    QVERIFY(std::abs(median_sample<float>(work_.seamline(call)) - 2) < 0.01);
    // Made at 288x115, a tenth smaller; and at 320x144, and then cropped.
    for (const char* centre : {"143.5, 0, 200, 57", "159.5, 0, 200, 71.5"}) {
      work_.write("half.yml", QByteArray(half_size).replace("79.5, 0, 200, 31.5", centre));
      QVERIFY2(work_.attempt(call).err.contains("does not suit pictures of 320x128"), centre);
    }
    // Lenses that are off centre by chance.
    work_.write("half.yml", QByteArray(half_size)
                                .replace("M1: [200, 0, 79.5, 0, 200, 31.5", "M1: [200, 0, 171, 0, 200, 62.7")
                                .replace("79.5, 0, 200, 31.5", "164, 0, 200, 66"));
    const Outcome believed = work_.attempt(call);
    QVERIFY2(believed.status == 0 && believed.err.contains("is taken to be for 320x128"), believed.err);
    // With a size, any centre is believed.
    work_.write("half.yml", half_size + "width: 320\nheight: 128\n");
    QVERIFY(std::abs(median_sample<float>(work_.seamline(call)) - 1) < 0.01);
  }

  void notes_on_a_video() {
    cut(kNoise + ",fade=in:0:2", "crop=160:64:0:0", "crop=160:64:8:0", "fade-l.mkv fade-r.mkv");
    const QString call =
        "depth fade-l.mkv fade-r.mkv --baseline 0.1 --focal 400 --content distance --frames 0:2 -o ";
    const Outcome lossless = work_.attempt(call + "fade.mkv");
    QVERIFY2(lossless.err.contains("frame 0: the pictures have no detail") && !lossless.err.contains("lossy"),
             lossless.err);
    QVERIFY(work_.attempt(call + "rough.mp4 --quality 50").err.contains("lossy"));
    QVERIFY(!work_.attempt(call + "fade.mp4").err.contains("lossy"));
    const QString planes = " -o - --pixel-format yuv420p --range full";
    QCOMPARE(work_.seamline("convert fade.mp4" + planes), work_.seamline("convert fade.mkv" + planes));
  }

  void refusals_data() {
    QTest::addColumn<QString>("arguments");
    QTest::addColumn<int>("status");
    QTest::addColumn<QByteArray>("words");
    const auto row = [](const char* arguments, int status, const char* words) {
      QTest::newRow(words) << arguments << status << QByteArray(words);
    };
    work_.ffmpeg("-i right.png -vf crop=300:128 narrow.png");
    work_.write("broken.xml", "<opencv_storage><M1></D1>");
    work_.write("lens.yaml",
                "camera_matrix: [9, 0, 4, 0, 9, 4, 0, 0, 1]\nD: [0, 0, 0, 0, 0]\nimage_size: [320, 128]\n");
    work_.write("pose.raw", work_.read("calib.txt"));
    row("left.png narrow.png -o x.pfm", 1, "narrow.png is 300x128");
    row("narrow.png narrow.png --calibration calib.txt -o x.pfm", 1, "it is for pictures of 320x128");
    row("left.png right.png --calibration broken.xml -o x.pfm", 1, "not valid XML");
    row("left.png right.png --calibration lens.yaml -o x.pfm", 1, "describes one camera");
    row("left.png right.png -o right.png --overwrite", 1, "right.png, and an input is never");
    row("left.png right.png --calibration pose.raw -o pose.raw --overwrite", 1,
        "pose.raw, and an input is never");
    row("left.png right.png -o x.gif", 1, ".pfm, .exr");
    row("left.png right.png -o x.png --content disparity", 1, "cannot hold disparity");
    row("left.png right.png -o missing/x.pfm", 1, "missing");
    row("left.png right.png -o x.pfm --disparities 9:-9", 2, "the lesser first");
    row("left.png right.png -o x.pfm --baseline 0.1", 2, "only with --focal");
    row("left.png right.png -o x.pfm --pair rig --nearest 2", 2, "no camera positions");
    row("left.png right.png left.png -o x.pfm", 2, "a left and a right file");
  }
  void refusals() {
    QFETCH(QString, arguments);
    QFETCH(int, status);
    QFETCH(QByteArray, words);
    const QStringList before = work_.listing();
    const Outcome outcome = work_.attempt("depth " + arguments);
    QVERIFY2(outcome.status == status && outcome.err.contains(words) && outcome.err.count('\n') == 1,
             outcome.err);
    QCOMPARE(work_.listing(), before);
  }

  void a_negative_range_is_a_value() {
    QVERIFY(std::abs(median_of(disparity("right.png left.png --disparities -40:-1")) + 20) < 0.05);
  }

  void middlebury_with_no_range_typed_data() { add_device_names(); }
  void middlebury_with_no_range_typed() {
    REQUIRE_DATA();
    FETCH_DEVICE_OPTION();
    double sum = 0;
    for (const QString name : {"tsukuba", "venus", "teddy", "cones", "Adirondack", "Motorcycle"}) {
      const QString files =
          QString(name[0].isUpper() ? R"("%1/im0.png" "%1/im1.png")" : R"("%1/imL.png" "%1/imR.png")")
              .arg(data_path("stereo/" + name));
      const double wrong =
          percent_wrong(disparity(files + " --fill" + device),
                        middlebury_pair(data_path().toStdString(), name.toStdString()).truth);
      qInfo("%s: %.2f%% wrong", qPrintable(name), wrong);
      sum += wrong;
    }
    VERIFY_ABOVE(3.6, sum / 6);
  }
};

QTEST_GUILESS_MAIN(CliDepthTest)
#include "cli_depth_test.moc"

// `seamline render` with overlays and presets, judged by FFmpeg.
#include <QFileInfo>

#include "compute/jobs/export/export_files.h"
#include "compute/project/project_file.h"
#include "tests/cli/workspace.h"
#include "tests/compose/overlay_files.h"
#include "tests/support/scene.h"

using namespace seamline;
using namespace seamline::test;
namespace fs = std::filesystem;

class DeliveryTest : public QObject {
  Q_OBJECT

  Workspace work_;
  Project project_;

  [[nodiscard]] fs::path at(const QString& name) const { return work_.path(name).toStdString(); }
  [[nodiscard]] QByteArray probed(const QString& file) const {
    return work_.tool("ffprobe", "-v error -count_packets -show_streams -of compact " + file);
  }

 private slots:
  /// Two fisheyes, each with a smooth picture of its own, and sound.
  void initTestCase() {
    REQUIRE_PROGRAM("ffmpeg");
    project_ = project_of({camera_of(LensModel::equidistant, {256, 192}, 290, {-80, 5, 3}),
                           camera_of(LensModel::equidistant, {256, 192}, 290, {95, 0, 0})},
                          {256, 128});
    project_.feather_degrees = 20;
    for (int i = 0; i < 2; ++i) {
      const QString name = QString("lens%1.mkv").arg(i);
      work_.ffmpeg(
          QString(
              "-f lavfi -i "
              "nullsrc=s=256x192:r=10:d=0.6,format=gbrp,geq=r=128+99*sin(X/9+N):g=128+99*sin(Y/11+%1):b=X "
              "-f lavfi -i sine=d=0.6 -c:v ffv1 -c:a flac %2")
              .arg(QString::number(2 * i), name));
      project_.sources[i].files = {at(name)};
    }
    project_.reframe = {
        .size = {160, 90}, .projection = Projection::reframe, .view = {30.0, 10.0}, .fov_degrees = 80.0};
    save_project(project_, at("p.seamline"));
    write_png(at("logo.png"), {64, 32},
              [](int x, int y) { return glm::vec4(x % 2, y % 3 == 0, 1, static_cast<float>(x) / 63); });
    write_cube(at("look.cube"), 9,
               [](glm::vec3 rgb) { return glm::smoothstep(0.0F, 1.0F, swapped_and_lifted(rgb)); });
    work_.seamline("render p.seamline -o bare.png --pixel-format rgb24");
  }

  void overlays_and_a_lut_match_ffmpegs_filters() {
    work_.seamline(
        "render p.seamline -o ours.png --lut look.cube --caption logo.png --overlay-width 0.25 --overlay-at "
        "-0.25,0.125 "
        "--layer logo.png --overlay-width 90 --overlay-at 90,-22.5 --overlay-opacity 0.5");
    work_.ffmpeg(
        "-i bare.png -i logo.png -filter_complex "
        "[0]lut3d=look.cube[a];[1]format=rgba,split[b][c];[c]colorchannelmixer=aa=0.5[d];"
        "[a][b]overlay=32:64:format=rgb[e];[e][d]overlay=160:64:format=rgb theirs.png");
    VERIFY_ABOVE(psnr(work_.frames("ours.png"), work_.frames("theirs.png")), 47);
  }

  void a_logo_keeps_its_alpha_however_it_was_saved() {
    const QString left_half =
        "-f lavfi -i nullsrc=s=32x32,format=rgba,geq=r=200:g=200:b=200:a=128*lt(X\\,16) -frames:v 1 ";
    const auto rendered = [&](const QString& logo) {
      return work_.seamline("render p.seamline --frames 0:1 --pixel-format rgb24 -o - --overlay " + logo +
                            " --overlay-width 140");
    };
    work_.ffmpeg(left_half + "plain.png");
    const QByteArray expected = rendered("plain.png");
    for (const QString saving : {"-pix_fmt ya8 a.png", "-pix_fmt ya16be b.png", "-pix_fmt rgba64le c.tif",
                                 "-pix_fmt yuva420p d.webp", "-pix_fmt bgra e.tga",
                                 "-vf format=gbrap,premultiply=inplace=1,format=rgba f.tif"}) {
      work_.ffmpeg("-i plain.png " + saving);
      const QString file = saving.section(' ', -1);
      if (file == "f.tif") {
        // The ExtraSamples tag, from "unassociated" to "associated".
        work_.write(file, work_.read(file).replace(QByteArray::fromHex("520103000100000002"),
                                                   QByteArray::fromHex("520103000100000001")));
      }
      QVERIFY2(psnr(rendered(file), expected) > 48, qPrintable(file));
    }
  }

  void a_projects_overlays_are_inputs() {
    work_.seamline("new lens0.mkv -o n.seamline --nadir logo.png --overlay-mask bare.png --lut look.cube");
    QCOMPARE(open_project(at("n.seamline")).project.overlays.size(), 1);
    for (const QString input : {"logo.png", "bare.png"})
      QVERIFY(work_.attempt("render n.seamline --overwrite -o " + input)
                  .err.contains("an input is never overwritten"));

    const QStringList before = work_.listing();
    for (const QString option : {"--nadir", "--lut", "--overlay logo.png --overlay-mask"}) {
      const Outcome outcome = work_.attempt("render p.seamline -o lost.mp4 " + option + " gone.png");
      QVERIFY2(outcome.status == 1 && outcome.err.contains("gone.png: there is no such file"), outcome.err);
    }
    QVERIFY(work_.attempt("render p.seamline -o lost.mp4 --overlay lens0.mkv").err.contains("not a still"));
    for (const QString call :
         {"--overlay-width 5 --overlay logo.png", "--overlay logo.png --overlay-opacity 2", "--preset prores",
          "--preset st-maps", "--bit-rate 50"})
      QCOMPARE(work_.attempt("render p.seamline -o lost.mp4 " + call).status, 2);
    QCOMPARE(work_.listing(), before);
  }

  void presets_data() {
    QTest::addColumn<QString>("call");
    QTest::addColumn<QStringList>("expected");
    QTest::newRow("youtube") << "youtube.mp4"
                             << QStringList{"h264", "width=256|height=128", "yuv420p|", "equirectangular",
                                            "aac"};
    QTest::newRow("headset") << "headset.mp4" << QStringList{"hvc1", "equirectangular"};
    QTest::newRow("prores") << "prores.mov"
                            << QStringList{"apch", "yuv422p10le", "pcm_s24le", "equirectangular"};
    QTest::newRow("still") << "still.jpg" << QStringList{"mjpeg", "width=256"};
    QTest::newRow("flat") << "flat.mp4 --size 90x160" << QStringList{"h264", "width=90|height=160"};
  }
  void presets() {
    QFETCH(QString, call);
    QFETCH(QStringList, expected);
    work_.seamline(QString("render p.seamline --preset %1 -o %2").arg(QTest::currentDataTag(), call));
    const QString found = probed(call.section(' ', 0, 0));
    for (const QString& words : expected) QVERIFY2(found.contains(words), qPrintable(found));
    QCOMPARE(found.contains("Spherical"), expected.contains("equirectangular"));
  }

  void flat_video_is_the_virtual_cameras_view() {
    work_.seamline("render p.seamline --reframe -o flat.png");
    work_.ffmpeg(
        "-i bare.png -vf v360=e:flat:yaw=30:pitch=10:h_fov=80:v_fov=50.53:w=160:h=90:interp=cubic v360.png");
    VERIFY_ABOVE(psnr(work_.frames("flat.png"), work_.frames("v360.png")), 33);
  }

  void cube_faces_are_the_six_views() {
    QCOMPARE(work_.json("render p.seamline --preset cube-faces -o sky.png")["files"].toArray().size(), 6);
    work_.seamline(
        "render p.seamline --preset cube-faces --size 64x64 --codec ffv1 --pixel-format yuv420p -o sky.mkv");
    for (const auto& [face, view] : {std::pair{"front", "yaw=0"},
                                     {"right", "yaw=90"},
                                     {"back", "yaw=180"},
                                     {"left", "yaw=-90"},
                                     {"up", "pitch=90"},
                                     {"down", "pitch=-90"}}) {
      const QByteArray truth = work_.ffmpeg(
          QString("-i bare.png -vf v360=e:flat:%1:h_fov=90:v_fov=90:w=64:h=64 -pix_fmt rgb24 -f rawvideo -")
              .arg(view));
      VERIFY_ABOVE(psnr(work_.frames(QString("sky-%1.png").arg(face)), truth), 28);
      VERIFY_ABOVE(psnr(work_.frames(QString("sky-%1.mkv").arg(face)).first(truth.size()), truth), 25);
    }
  }

  void st_maps_repeat_the_stitch_in_ffmpeg() {
    work_.seamline("render p.seamline --preset st-maps --frames 0:2 -o map.%04d.exr");
    // Each plate is enlarged, because remap takes the nearest pixel.
    QString inputs;
    QString graph;
    for (int i = 0; i < 2; ++i) {
      inputs += QString("-i lens%1.mkv -i map.camera%1.0000.exr ").arg(i);
      graph += QString(
                   "[%2]format=gbrap16le,extractplanes=r+g+a[s%1][t%1][w%1];[s%1]lut=c0=val/"
                   "32[x%1];[t%1]lut=c0=(65535-val)*1536/65536[y%1];"
                   "[%3]format=gbrp,scale=2048:1536[p%1];[p%1][x%1][y%1]remap[r%1];[w%1]format=gbrp[m%1];[r%"
                   "1][m%1]blend=all_mode=multiply[c%1];")
                   .arg(i)
                   .arg(2 * i + 1)
                   .arg(2 * i);
    }
    work_.ffmpeg(inputs + "-filter_complex " + graph +
                 "[c0][c1]blend=all_mode=addition -frames:v 1 remapped.png");
    VERIFY_ABOVE(psnr(work_.frames("remapped.png"), work_.frames("bare.png")), 42);

    // Half floats would be out by up to 0.06 px here. Red is the third plane.
    const auto planes = samples_of<float>(work_.frames("map.camera1.0001.exr", "gbrapf32le"));
    const QList<QByteArray> pixel =
        work_.seamline("locate p.seamline --camera 1 --reverse", "240 70\n").simplified().split(' ');
    QVERIFY(std::abs(planes.at((2 * 128 + 70) * 256 + 240) * 256 - 0.5 - pixel[0].toDouble()) < 0.002);
    QVERIFY(std::abs((1 - planes.at(70 * 256 + 240)) * 192 - 0.5 - pixel[1].toDouble()) < 0.002);
  }

  void the_in_and_out_points_are_the_default_range() {
    Project marked = project_;
    marked.marks = {Rational(2, 10), Rational(5, 10)};
    save_project(marked, at("marked.seamline"));
    const QByteArray all = work_.seamline("render marked.seamline --frames 0: -o -");
    QCOMPARE(all.size(), 6 * 256 * 192);
    QVERIFY(work_.seamline("render marked.seamline -o -") == all.sliced(all.size() / 3, all.size() / 2));
  }

  void a_bit_rate_sets_the_size() {
    work_.ffmpeg("-f lavfi -i testsrc2=s=192x96:d=3,noise=alls=40:allf=t -c:v ffv1 noisy.mkv");
    for (const QString codec : {"h264", "hevc"}) {
      for (const int kilobits : {300, 1200}) {
        work_.seamline(QString("convert noisy.mkv --overwrite -o rate.mp4 --codec %1 --bit-rate %2k")
                           .arg(codec)
                           .arg(kilobits));
        const double share =
            static_cast<double>(QFileInfo(work_.path("rate.mp4")).size()) * 8 / 3000 / kilobits;
        // An encoder has barely settled in so short a clip.
        QVERIFY2(share > 0.7 && share < 1.3, qPrintable(codec + ": " + QString::number(share)));
      }
    }
  }

  void tags_place_a_raised_partial_panorama() {
    Project partial = project_;
    partial.output = {.size = {200, 80}, .fov_degrees = 180.0, .rise = 0.25};
    save_project(partial, at("partial.seamline"));
    work_.seamline("render partial.seamline -o part.jpg");
    for (const char* tag : {"FullPanoWidthPixels=\"400\"", "FullPanoHeightPixels=\"200\"",
                            "CroppedAreaLeftPixels=\"100\"", "CroppedAreaTopPixels=\"40\""})
      QVERIFY2(work_.read("part.jpg").contains(tag), tag);
    for (const QString file : {"part.mp4", "part.mov", "part.mkv"}) {
      work_.seamline("render partial.seamline --frames 0:1 -o " + file);
      const QJsonObject sphere = work_.stream(file)["side_data_list"].toArray()[0].toObject();
      QVERIFY2(std::abs(sphere["bound_top"].toInt() - 40) <= 1 &&
                   std::abs(sphere["bound_bottom"].toInt() - 80) <= 1,
               qPrintable(file));
    }
    // The tags are true: the picture is that part of the whole.
    work_.seamline("render partial.seamline -o part.png");
    work_.seamline(
        "render partial.seamline --preset youtube --quality 100 --pixel-format yuv444p --frames 0:1 -o "
        "whole.mp4");
    VERIFY_ABOVE(psnr(work_.ffmpeg("-i whole.mp4 -vf crop=200:80:100:40 -pix_fmt rgb24 -f rawvideo -"),
                      work_.frames("part.png")),
                 40);
  }

  void names_that_could_be_one_file_collide() {
    fs::create_directory_symlink(at(""), at("link"));
    QVERIFY(may_collide(at("a.mp4"), at("link/./a.mp4")));
    QVERIFY(may_collide(at("a-00012.png"), at("link/a-%05d.png")));
    QVERIFY(may_collide(at("a-%d.png"), at("a-%05d.png")));
    QVERIFY(!may_collide(at("a-%05d.png"), at("a-up-%05d.png")) && !may_collide(at("a.mp4"), at("a.mov")));
    for (const auto& [given, first] : {std::pair{"a.png", "a-right.png"},
                                       {"%04d.png", "right-%04d.png"},
                                       {"a%d.png", "a-right-%d.png"},
                                       {"a%20d.mp4", "a%20d-right.mp4"}})
      QCOMPARE(export_files({}, {.path = given, .product = ExportProduct::cube_faces}).front().string(),
               first);
  }
};

QTEST_GUILESS_MAIN(DeliveryTest)
#include "delivery_test.moc"

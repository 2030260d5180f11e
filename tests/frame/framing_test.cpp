// The virtual camera's geometry, the crop, and the commands of both and of stabilisation.
#include <QRegularExpression>
#include <QTest>
#include <random>

#include "compute/core/geometry.h"
#include "compute/jobs/analyses/crop_job.h"
#include "compute/jobs/analyses/level_job.h"
#include "compute/project/project_file.h"
#include "compute/stitch/stitcher.h"
#include "tests/cli/workspace.h"
#include "tests/frame/shaky.h"
#include "tests/support/devices.h"
#include "tests/support/scratch.h"

using namespace seamline;
using namespace seamline::test;

namespace {

glm::dvec3 ray_at(const Output& output, Point pixel) {
  Vector ray;
  view_direction(view_geometry({}, output, 0), pixel, ray);
  return {ray.x, ray.y, ray.z};
}

Picture stitched(const std::shared_ptr<Device>& device, const Project& project, const Output& output,
                 Rational time = 0) {
  const std::vector<Image> frames = film_all(device, project, waves(12), PixelFormat::rgba);
  const Image target = Image::allocate(device, {output.size, PixelFormat::rgba});
  Stitcher stitcher(device);
  stitcher.stitch(project, output, time, frames, target);
  stitcher.queue().wait();
  return {device, target};
}

int holes_in(const Picture& picture) {
  int holes = 0;
  for (int y = 0; y < picture.size().height; ++y) {
    for (int x = 0; x < picture.size().width; ++x) holes += picture.at(x, y).a < 1 ? 1 : 0;
  }
  return holes;
}

/// Three cameras that look down on a field.
Project arc_about(double yaw, double pitch = -15) {
  std::vector<Camera> cameras;
  for (const double turn : {-60, 0, 60})
    cameras.push_back(camera_of(LensModel::rectilinear, {160, 90}, 80, {yaw + turn, pitch, 0}));
  return project_of(cameras, {1440, 720});
}

Output crop_of(Project project, const CropOptions& options = {},
               const std::shared_ptr<Device>& device = Device::open(DeviceChoice::cpu)) {
  for (Source& source : project.sources) source.files = {"/unread.png"};
  return cropped_to_coverage(device, project, options);
}

std::shared_ptr<Device> cpu() {
  return Device::open(DeviceChoice::cpu);
}

}  // namespace

class FramingTest : public QObject {
  Q_OBJECT

 private slots:
  void the_virtual_camera_is_flat_when_narrow_and_stereographic_when_wide() {
    for (const double fov : {10, 60, 90, 200, 270, 330}) {
      const Output camera{{160, 90}, Projection::reframe, {20.0, -30.0, 10.0}, fov};
      Output limit = camera;
      limit.projection = fov < 100 ? Projection::rectilinear : Projection::stereographic;
      for (const Point pixel : {Point{0, 0}, {159, 40}, {70, 89}})
        QVERIFY(distance(ray_at(camera, pixel), ray_at(limit, pixel)) < 1e-9);
    }
  }

  void between_those_it_spans_its_field_and_zooms_without_a_jolt() {
    std::optional<double> last_angle;
    for (int fov = 10; fov <= 330; ++fov) {
      const Output camera{{160, 90}, Projection::reframe, {}, fov};
      QVERIFY(std::abs(glm::degrees(std::acos(ray_at(camera, {159.5, 44.5}).z)) - fov / 2.0) < 1e-6);
      const double angle = glm::degrees(std::acos(ray_at(camera, {120, 20}).z));
      if (last_angle) QVERIFY(angle > *last_angle && angle < *last_angle + 1);
      last_angle = angle;
    }
  }

  void the_stitch_follows_that_geometry_data() { add_device_rows(); }
  void the_stitch_follows_that_geometry() {
    FETCH_DEVICE(device);
    for (const double fov : {70, 140, 300}) {
      const Output camera{.size = {270, 480},
                          .projection = Projection::reframe,
                          .view = {100.0, -50.0, 15.0},
                          .fov_degrees = fov,
                          .rise = 0.1};
      const Difference error = difference(stitched(device, two_fisheyes(), camera), [&](int x, int y) {
        return std::optional(waves(12)(ray_at(camera, {1.0 * x, 1.0 * y})));
      });
      QVERIFY2(error.psnr_db > 40, fmt::format("{}°: {} dB", fov, error.psnr_db).c_str());
    }
  }

  void both_limits_match_ffmpeg() {
    REQUIRE_PROGRAM("ffmpeg");
    const Workspace work;
    work.ffmpeg("-f lavfi -i testsrc2=s=1024x512,gblur=3 -frames:v 1 sphere.png");
    Project project = project_of({camera_of(LensModel::equirectangular, {1024, 512}, 360)}, {512, 256});
    project.sources[0].files = {work.path("sphere.png").toStdString()};
    for (const auto& [name, fov] : {std::pair("flat", 80.0), {"sg", 250.0}}) {
      project.reframe = {{400, 400}, Projection::reframe, {35.0, -40.0, 12.0}, fov};
      save_project(project, work.path("flat.seamline").toStdString(), Overwrite::allow);
      work.seamline("render flat.seamline --reframe -o ours.png --overwrite");
      work.ffmpeg(
          QString(
              "-i sphere.png -vf v360=e:%1:h_fov=%2:v_fov=%2:yaw=35:pitch=-40:roll=12:w=400:h=400 theirs.png")
              .arg(name)
              .arg(fov));
      const double decibels = psnr(work.frames("ours.png"), work.frames("theirs.png"));
      QVERIFY2(decibels > 33, fmt::format("{}: {} dB", name, decibels).c_str());
    }
  }

  void rise_shows_higher_rows_of_the_same_panorama() {
    const Output part{.size = {180, 40}, .fov_degrees = 180.0, .rise = 0.75};
    QVERIFY(distance(glm::vec3(ray_at(part, {7, 3})), equirect_direction({360, 180}, 97, 43)) < 1e-6);
  }

  void a_crop_has_no_hole_and_no_room_to_grow_data() { add_device_rows(); }
  void a_crop_has_no_hole_and_no_room_to_grow() {
    FETCH_DEVICE(device);
    std::mt19937 random(QByteArray("crop").size());
    for (int trial = 0; trial < 4; ++trial) {
      // The first lies across the back of the panorama.
      Project project = arc_about(180.0 - 70 * trial, static_cast<double>(random() % 50) - 30);
      project.horizon.roll_degrees = static_cast<double>(random() % 7);
      project.output.projection = trial % 2 == 0 ? Projection::equirect : Projection::cylindrical;
      const Output crop = crop_of(project, {}, device);
      QCOMPARE(holes_in(stitched(device, project, crop)), 0);
      QVERIFY(std::abs(crop.size.width - 4 * crop.fov_degrees.at(0)) <= 2 && crop.size.height % 2 == 0);
      for (const int side : {-1, 1}) {
        Output moved = crop;
        moved.rise += side * 4.0 / crop.size.height;
        QVERIFY(holes_in(stitched(device, project, moved)) > 0);
        moved = crop;
        moved.view.yaw_degrees = crop.view.yaw_degrees.at(0) + 5 * side;
        QVERIFY(holes_in(stitched(device, project, moved)) > 0);
      }
    }
  }

  void a_crop_is_the_largest_that_geometry_allows() {
    // One level lens, 90° high. On a cylinder its picture is 2 cos(x) high, so the best has x tan(x) = 1.
    Project project =
        project_of({camera_of(LensModel::rectilinear, {200, 100}, 126.87, {40, 0, 0})}, {1440, 720});
    project.output.projection = Projection::cylindrical;
    const Output crop = crop_of(project);
    const double area = glm::radians(crop.fov_degrees.at(0)) * crop.size.height * 2 * kernels::kPi / 1440;
    QVERIFY2(area > 0.98 * 2.2444 && area < 2.2444, std::to_string(area).c_str());
    QVERIFY(std::abs(crop.view.yaw_degrees.at(0) - 40) < 0.2 && std::abs(crop.rise) < 0.01);
  }

  void a_whole_sphere_or_ring_keeps_its_front() {
    Project project = two_fisheyes();
    project.output.view.yaw_degrees = 25;
    QVERIFY(crop_of(project) == project.output);
    for (Camera& camera : project.cameras) camera.crop = {CropShape::rectangle, 0, 320, 20, 240};
    const Output ring = crop_of(project);
    QVERIFY(ring.fov_degrees == 360 && ring.view == project.output.view && ring.rise > 0);
    QCOMPARE(holes_in(stitched(cpu(), project, ring)), 0);
  }

  void a_crop_holds_while_the_rig_is_steadied() {
    Project project = arc_about(0);
    project.stabilisation.correction.pitch_degrees = Curve({{0, 0}, {1, 4}, {2, -3}});
    project.horizon.roll_degrees = Curve({{0, 0}, {2, 2}});
    const Output crop = crop_of(project);
    for (int step = 0; step <= 4; ++step)
      QCOMPARE(holes_in(stitched(cpu(), project, crop, Rational(step, 2))), 0);
    QVERIFY(crop.size.height > 100);
  }

  void what_cannot_be_cropped_is_refused() {
    Project project = arc_about(0);
    VERIFY_REFUSED("at most 20", crop_of(project, {.degrees = 250}));
    project.output.view.yaw_degrees = Curve({{0, 0}, {1, 4}});
    VERIFY_REFUSED("has keys", crop_of(project));
    project.output = {{300, 200}, Projection::cubemap};
    VERIFY_REFUSED("not a cubemap", crop_of(project));
    project = arc_about(0);
    for (Camera& camera : project.cameras) camera.enabled = false;
    VERIFY_REFUSED("nothing to crop to", crop_of(project));
  }

  void render_crops_within_what_was_typed() {
    const Workspace work;
    const Project project = film_shaken(work.path().toStdString(), arc_about(70), {}, blotches(), 1);
    save_project(project, work.path("arc.seamline").toStdString());
    for (const QString options : {"", "--fov 180", "--size 320x180", "--projection cylindrical"}) {
      const QJsonObject result =
          work.json("render arc.seamline -o part.raw --pixel-format rgba --overwrite --crop " + options);
      const QByteArray pixels = work.read("part.raw");
      for (qsizetype i = 3; i < pixels.size(); i += 4) QCOMPARE(pixels[i], '\xFF');
      if (options.contains("size")) QCOMPARE(pixels.size(), 320 * 180 * 4);
      // The lenses have 95.3 pixels to a radian.
      if (options.contains("fov")) QCOMPARE(result["width"].toInt(), 300);
    }
  }

  void hugin_is_given_the_same_crop() {
    REQUIRE_PROGRAM("pano_trafo");
    const Workspace work;
    Project project = film_shaken(work.path().toStdString(), arc_about(70), {}, blotches(), 1);
    project.stabilisation.correction = {2.0, 1.0, 0.5};
    project.output = crop_of(project);
    save_project(project, work.path("arc.seamline").toStdString());
    work.seamline("export arc.seamline -o arc.pto --stills");
    const auto second_of = [](const QByteArray& line) {
      return line.simplified().split(' ').at(1).toDouble();
    };
    const int top =
        QRegularExpression(R"( S0,\d+,(\d+),)").match(QString(work.read("arc.pto"))).captured(1).toInt();
    QVERIFY(top > 0);
    QVERIFY(std::abs(second_of(work.tool("pano_trafo", "arc.pto 1", "30 50\n")) - top -
                     second_of(work.seamline("locate arc.seamline --camera 1", "30 50\n"))) < 0.05);
  }

  void an_arc_over_an_ice_rink_is_centred_and_levelled() {
    // Dark stands with upright posts, above white ice.
    const auto rink = [](const glm::vec3& ray) {
      const float posts = glm::smoothstep(-0.3F, 0.3F, std::sin(24 * std::atan2(ray.x, ray.z)));
      return ray.y > 0.1 ? 0.9F : 0.1F + 0.3F * posts;
    };
    const Scratch folder;
    std::vector<Camera> cameras;
    for (const double yaw : {0, 60, 120}) {
      cameras.push_back(camera_of(LensModel::rectilinear, {480, 270}, 80, {yaw, 0, 0}));
      cameras.back().provenance = Provenance::measured;
    }
    const Project rig = project_of(cameras, {1440, 720});
    const glm::dmat3 mount = rotation_of({0.0, -14.0, 3.0}, 0) * rotation_of({-60.0}, 0);
    const World mounted = [&](double, const glm::vec3& own, const glm::vec3&) {
      return rink(glm::mat3(mount) * own);
    };
    const Levelling level = find_level(cpu(), film_shaken(folder.path(), rig, {}, mounted, 1));
    const glm::dmat3 left = rotation_of(level.horizon, 0) * transpose(mount);
    QVERIFY2(distance(left[1], {0, 1, 0}) < 0.01 && distance(left[2], {0, 0, 1}) < 0.05,
             summary_of(level).c_str());
  }

  void the_commands_steady_what_is_rendered() {
    constexpr int kFrames = 20;
    const Workspace work;
    const Shake shake{.seed = 31};
    const std::filesystem::path file = work.path("shaky.seamline").toStdString();
    save_project(film_shaken(file.parent_path(), two_fisheyes(), shake, blotches(), kFrames), file);
    // How much the pictures change from the first, in codes.
    const auto unrest = [&](const QString& command) {
      const QByteArray frames = work.seamline(command + " -o - --size 128x64 --pixel-format gray");
      constexpr qsizetype kBytes = qsizetype{128} * 64;
      double sum = 0;
      for (qsizetype i = kBytes; i < frames.size(); ++i)
        sum += std::abs(uchar(frames[i]) - uchar(frames[i % kBytes]));
      return sum / kBytes / (kFrames - 1);
    };
    const double before = unrest("render shaky.seamline");
    QCOMPARE(work.attempt("stabilise shaky.seamline --keep-motion").status, 1);
    QCOMPARE(work.attempt("stabilise shaky.seamline --smoothing 0").status, 2);
    const QJsonObject result = work.json("stabilise shaky.seamline");
    QCOMPARE(result["mode"].toString() + " " + result["motion"].toString(), "smooth picture");
    QCOMPARE(result["frames"].toInt(), kFrames);
    work.seamline("stabilise shaky.seamline --mode lock --keep-motion");
    const double after = unrest("render shaky.seamline");
    QVERIFY2(after < 0.1 * before, fmt::format("{} of {}", after, before).c_str());

    work.seamline("stabilise shaky.seamline --mode off");
    QCOMPARE(unrest("render shaky.seamline"), before);
    QVERIFY(
        unrest("stitch shaky-0.raw shaky-1.raw --in-format gray --in-size 320x320 --in-range full --template "
               "shaky.seamline --skip sync,calibrate,level,exposure,masks --stabilise lock") < 0.1 * before);
  }
};

QTEST_GUILESS_MAIN(FramingTest)
#include "framing_test.moc"

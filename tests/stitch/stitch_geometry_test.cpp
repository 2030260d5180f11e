// The stitch puts every ray in its place.
#include <random>

#include "compute/core/geometry.h"
#include "compute/core/limits.h"
#include "tests/stitch/stitched.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

using namespace seamline;
using namespace seamline::test;

namespace {

const Scene kScene = waves(20);

/// Where the panorama is opaque, and how much of it that is.
std::pair<Difference, double> covered_difference(const Picture& picture) {
  std::atomic<int> covered = 0;
  const Difference found = difference(picture, [&](int x, int y) -> std::optional<glm::vec3> {
    const Size size = picture.size();
    // The outermost pixels mix with what lies past the rim.
    for (const glm::ivec2 step : {glm::ivec2(-3, 0), {3, 0}, {0, -3}, {0, 3}, {0, 0}}) {
      if (picture.at((x + step.x + size.width) % size.width, std::clamp(y + step.y, 0, size.height - 1)).a <
          1)
        return {};
    }
    ++covered;
    return kScene(equirect_direction(size, x, y));
  });
  return {found, 1.0 * covered / (picture.size().width * picture.size().height)};
}

}  // namespace

class StitchGeometryTest : public QObject {
  Q_OBJECT

 private slots:
  void rigs_give_back_their_scene_data() { add_backend_rows(); }
  void rigs_give_back_their_scene() {
    FETCH_DEVICE(device);
    for (const int rig : {1, 2, 3}) {
      Project project = benchmark_rig(rig, 8);
      const auto frames = film_all(device, project, kScene, PixelFormat::gbrp16);
      for (const Sampling sampling : {Sampling::bilinear, Sampling::bicubic}) {
        project.output.sampling = sampling;
        VERIFY_WITHIN(2, difference(stitched(device, project, frames), kScene), rig);
      }
    }
  }

  void every_lens_gives_back_its_scene_data() { add_backend_rows(); }
  void every_lens_gives_back_its_scene() {
    FETCH_DEVICE(device);
    using enum LensModel;
    for (const LensModel model :
         {rectilinear, equidistant, equisolid, stereographic, orthographic, thoby, cylindrical,
          equirectangular, brown_conrady, kannala_brandt, mei, double_sphere}) {
      Camera camera = camera_of(model, {480, 360}, 100, {150, 50, 20});
      camera.lens.shift_pixels = {7, -5};
      camera.lens.shear_pixels = {4, -3};
      camera.lens.radial = {0.01, -0.02, 0.01};
      camera.lens.k = {0.03, -0.002};
      camera.lens.tangential = {0.002, -0.001};
      camera.lens.xi = 0.3;
      camera.lens.alpha = 0.5;
      const Project project = project_of({camera}, {1024, 512});
      const auto [found, share] = covered_difference(
          stitched(device, project, film_all(device, project, kScene, PixelFormat::gbrp16)));
      VERIFY_WITHIN(2, found, static_cast<int>(model));
      QVERIFY(share > 0.08 && share < 0.4);
    }
  }

  void coverage_is_exact_for_random_cameras_data() { add_backend_rows(); }
  void coverage_is_exact_for_random_cameras() {
    FETCH_DEVICE(device);
    std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    const auto between = [&](double low, double high) {
      return std::uniform_real_distribution(low, high)(random);
    };
    const std::vector white{
        to_device(device, paint({{64, 48}, PixelFormat::gbrp}, [](int, int) { return glm::vec3(1); }))};
    for (int trial = 0; trial < 42; ++trial) {
      const bool fisheye = trial % 2 == 0;
      Project project = project_of({camera_of(fisheye ? LensModel::equidistant : LensModel::rectilinear,
                                              {64, 48}, between(3, fisheye ? 280 : 150),
                                              {between(-180, 180), between(-90, 90), between(-180, 180)})},
                                   {static_cast<int>(between(20, 300)), static_cast<int>(between(20, 200))});
      if (trial % 3 == 0) project.cameras[0].position_metres = {between(-1, 1), between(-1, 1), 0};
      project.stitch_distance_metres = 2.0;
      project.output.projection = static_cast<Projection>(trial % 7);
      project.output.fov_degrees = default_fov_degrees(project.output.projection);
      const Picture picture = stitched(device, project, white);
      const auto view = view_geometry(project, project.output, {});
      const auto camera = camera_geometry(project, 0, {});
      const auto truth = [&](int x, int y) -> std::optional<glm::vec3> {
        Vector ray;
        Point at;
        if (!view_direction(view, {1.0 * x, 1.0 * y}, ray) || !kernels::project(camera, ray, at))
          return glm::vec3(0);
        const double inside = std::min(32 - std::abs(at.x - 31.5), 24 - std::abs(at.y - 23.5));
        return std::abs(inside) < 0.3 ? std::nullopt : std::optional(glm::vec3(inside > 0 ? 1 : 0));
      };
      VERIFY_WITHIN(0.5, difference(picture, truth), trial);
    }
  }

  void projections_match_ffmpeg_data() { add_device_rows(); }
  void projections_match_ffmpeg() {
    FETCH_DEVICE(device);
    REQUIRE_PROGRAM("ffmpeg");
    const Scene scene = waves(5);
    Project project = panorama_rig({2048, 1024}, {768, 512});
    const auto frames = film_all(device, project, scene, PixelFormat::gbrp16);
    const Scratch scratch;
    const QString input =
        scratch.write("scene.raw", bytes_of(to_host(device, frames[0])).toStdString()).c_str();
    struct Case {
      Projection projection;
      double fov_degrees;
      QString filter;
    };
    for (const Case& tried : {Case{Projection::cubemap, 360, "c3x2"},
                              {Projection::eac, 360, "eac"},
                              {Projection::cylindrical, 180, "cylindrical:h_fov=180:v_fov=92.641"},
                              {Projection::rectilinear, 90, "flat:h_fov=90:v_fov=67.380"},
                              {Projection::stereographic, 180, "sg:h_fov=180:v_fov=134.760"},
                              {Projection::fisheye, 240, "fisheye:h_fov=240:v_fov=160"}}) {
      QByteArray bytes =
          ffmpeg({"-f", "rawvideo", "-pix_fmt", "gbrp16le", "-s", "2048x1024", "-i", input, "-vf",
                  "v360=e:" + tried.filter + ":w=768:h=512:yaw=30:pitch=20:roll=10", "-f", "rawvideo", "-"});
      const Picture peer(
          device,
          Image::borrow(ImageView::packed({{768, 512}, PixelFormat::gbrp16},
                                          reinterpret_cast<std::uint8_t*>(bytes.append(64, 0).data())),
                        {}));
      project.output.projection = tried.projection;
      project.output.fov_degrees = tried.fov_degrees;
      project.output.view = {30.0, 20.0, 10.0};
      const auto theirs = [&](int x, int y) { return std::optional<glm::vec3>(peer.at(x, y)); };
      VERIFY_WITHIN(1.5, difference(stitched(device, project, frames), theirs), tried.filter.toStdString());
    }
  }

  void a_turned_panorama_has_no_line_where_it_meets_itself_data() { add_backend_rows(); }
  void a_turned_panorama_has_no_line_where_it_meets_itself() {
    FETCH_DEVICE(device);
    Project project = panorama_rig({1024, 512}, {1000, 500});
    project.cameras[0].orientation = {70.0, 40.0, 0.0};
    VERIFY_WITHIN(
        3,
        difference(stitched(device, project, film_all(device, project, kScene, PixelFormat::gbrp16)), kScene),
        "turned");
  }

  void cameras_apart_agree_at_the_stitch_distance_data() { add_device_rows(); }
  void cameras_apart_agree_at_the_stitch_distance() {
    FETCH_DEVICE(device);
    Project project = benchmark_rig(2, 8);
    project.cameras[0].position_metres = {0.02, 0, 0.05};
    project.cameras[1].position_metres = {-0.02, 0, -0.05};
    project.stitch_distance_metres = 1.5;
    const auto frames = film_all(device, project, kScene, PixelFormat::gbrp16);
    VERIFY_WITHIN(2, difference(stitched(device, project, frames), kScene), "near");
    project.stitch_distance_metres = 0.0;
    QVERIFY(difference(stitched(device, project, frames), kScene).worst > 20);
  }

  void a_translated_camera_fills_its_part_of_the_plane_data() { add_device_rows(); }
  void a_translated_camera_fills_its_part_of_the_plane() {
    FETCH_DEVICE(device);
    Project project =
        project_of({camera_of(LensModel::rectilinear, {480, 360}, 90, {20, 0, 0})}, {1600, 800});
    project.cameras[0].translation.offset = {0.2, 0, 0};
    const Picture picture = stitched(device, project, film_all(device, project, kScene, PixelFormat::gbrp16));
    VERIFY_WITHIN(2, covered_difference(picture).first, "translated");
    // Its sides, 25 degrees left and 65 right, meet the plane at 0.2 + tan(angle).
    for (int x = 0; x < 1600; ++x) {
      const double yaw_degrees = (x - 799.5) * 360 / 1600;
      QCOMPARE(picture.at(x, 400).a > 0, yaw_degrees > -14.912 && yaw_degrees < 66.900);
    }
  }

  void the_most_cameras_share_a_sphere_data() { add_backend_rows(); }
  void the_most_cameras_share_a_sphere() {
    FETCH_DEVICE(device);
    std::vector<Camera> cameras;
    for (int i = 0; i < kMaxCameras; ++i) {
      const double pitch = glm::degrees(std::asin((2 * i + 1.0) / kMaxCameras - 1));
      cameras.push_back(
          camera_of(LensModel::rectilinear, {128, 96}, 70, {std::fmod(137.5 * i, 360) - 180, pitch, 0}));
    }
    const Project project = project_of(cameras, {640, 320});
    VERIFY_WITHIN(
        2,
        difference(stitched(device, project, film_all(device, project, kScene, PixelFormat::gbrp)), kScene),
        "all");
  }

  void a_kept_stitcher_follows_every_edit_data() { add_device_rows(); }
  void a_kept_stitcher_follows_every_edit() {
    FETCH_DEVICE(device);
    Project project = benchmark_rig(3, 8);
    auto frames = film_all(device, project, kScene, PixelFormat::nv12);
    Camera& camera = project.cameras[1];
    PixelFormat pixels = PixelFormat::nv12;
    const std::function<void()> edits[] = {
        [] {},
        [&] { camera.orientation.pitch_degrees = 3.0; },
        [&] { camera.lens.focal_pixels *= 0.9; },
        [&] { camera.correction.exposure_stops = 0.5; },
        [&] { camera.correction.vignetting[1] = -0.3; },
        [&] { camera.correction.gamma = 1.5; },
        [&] {
          camera.correction.response = {0, 0.7, 1};
        },
        [&] {
          camera.masks = {{MaskRole::exclude, {{50, 50}, {150, 60}, {100, 140}}}};
        },
        [&] { project.blend = Blend::hard; },
        [&] { project.horizon.roll_degrees = 10.0; },
        [&] {
          project.output.size = {100, 50};
        },
        [&] { frames = film_all(device, project, waves(9), PixelFormat::p010); },
        [&] { frames[2] = {}; },
        [&] { pixels = PixelFormat::rgb24; },
        [&] { camera.enabled = false; },
    };
    Stitcher kept(device);
    QByteArray before;
    for (const auto& edit : edits) {
      edit();
      const Image target = Image::allocate(device, {project.output.size, pixels});
      kept.stitch(project, project.output, {}, frames, target);
      kept.queue().wait();
      const QByteArray after = bytes_of(to_host(device, target));
      QVERIFY(after != before);
      QVERIFY(after == bytes_of(stitch_image(device, project, frames, pixels)));
      before = after;
    }
  }
};

QTEST_GUILESS_MAIN(StitchGeometryTest)
#include "stitch_geometry_test.moc"

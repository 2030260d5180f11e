// The distance all round a rig, against scenes whose distances are known.
#include "compute/stereo/sphere_sweep.h"

#include "compute/core/geometry.h"
#include "compute/demo/demo.h"
#include "compute/demo/film.h"
#include "tests/stereo/pairs.h"
#include "tests/support/devices.h"
#include "tests/support/room.h"
#include "tests/support/scratch.h"

using namespace seamline;
using namespace seamline::test;

namespace {

constexpr double kRadiusMetres = 0.05;

/// How many cameras have a point within their picture and their circle, which are made `margin` pixels
/// larger.
class Witnesses {
 public:
  explicit Witnesses(const Project& project) : cameras_(project.cameras) {
    for (int i = 0; i < std::ssize(cameras_); ++i) geometries_.push_back(camera_geometry(project, i, 0));
  }

  [[nodiscard]] int of(const Vector& point, double margin = 0) const {
    int count = 0;
    for (std::size_t i = 0; i < cameras_.size(); ++i) {
      const Camera& camera = cameras_[i];
      const Crop& crop = camera.crop;
      Point pixel;
      count +=
          project(geometries_[i].lens, geometries_[i].camera_from_rig * (point - camera.position_metres),
                  pixel) &&
          std::min({pixel.x, pixel.y, camera.size.width - pixel.x, camera.size.height - pixel.y}) > -margin &&
          (crop.shape != CropShape::circle ||
           length(pixel - Point{crop.left + crop.right, crop.top + crop.bottom} * 0.5) <
               (crop.right - crop.left) / 2 + margin);
    }
    return count;
  }

 private:
  std::vector<Camera> cameras_;
  std::vector<kernels::Camera<double>> geometries_;
};

struct Score {
  double percent_right = 0;  ///< Of the pixels that two cameras see within 5 m, those within 5% of the truth.
  int unseen_with_distance = 0;
};

/// `truth` takes a pixel and its direction in the rig's frame. `project` has the cameras' true positions.
Score score(const Plain<float>& found, const Project& project, const Output& output, const auto& truth,
            double unit = 1) {
  const Witnesses witnesses(project);
  const auto view = view_geometry(project, output, 0);
  Score result;
  int seen = 0;
  for (int y = 0; y < output.size.height; ++y) {
    for (int x = 0; x < output.size.width; ++x) {
      Vector ray;
      view_direction(view, Point{1.0 * x, 1.0 * y}, ray);
      const double metres = truth(x, y, ray);
      if (metres > 5) continue;
      result.unseen_with_distance += std::isfinite(found.at(x, y)) && witnesses.of(ray * metres, 16) < 2;
      if (witnesses.of(ray * metres) < 2) continue;
      ++seen;
      result.percent_right += std::abs(found.at(x, y) * unit - metres) <= 0.05 * metres ? 100 : 0;
    }
  }
  result.percent_right /= seen;
  return result;
}

double to_wall(int /*x*/, int /*y*/, const Vector& ray) {
  return Room::distance({}, glm::vec3(ray.x, ray.y, ray.z));
}

}  // namespace

class SphereSweepTest : public QObject {
  Q_OBJECT

 private slots:
  void a_room_is_measured_where_two_cameras_see_it_data() { add_device_rows(); }
  void a_room_is_measured_where_two_cameras_see_it() {
    FETCH_DEVICE(device);
    Project project = on_their_axes(benchmark_rig(3, 4), kRadiusMetres);
    project.horizon = {30.0, 20.0, -10.0};
    std::vector<Image> frames = film_room(device, project, {}, PixelFormat::yuv420p);
    const Output output{.size = {800, 400}};
    SphereSweep sweep(device);
    for (const StereoMethod method : {StereoMethod::sgm, StereoMethod::census}) {
      project.depth = {.method = method, .fill = method == StereoMethod::census};
      const SphereDistances found = sweep.measure(project, output, 0, frames);
      QVERIFY(found.in_metres);
      const Score room = score(floats_of(device, found.distances), project, output, to_wall);
      QCOMPARE_GT(room.percent_right, 90);
      QCOMPARE(room.unseen_with_distance, 0);
    }

    // With no positions, the unit is the rig's radius.
    Project unplaced = benchmark_rig(3, 4);
    unplaced.horizon = project.horizon;
    const SphereDistances relative = sweep.measure(unplaced, output, 0, frames);
    QVERIFY(!relative.in_metres);
    QCOMPARE_GT(
        score(floats_of(device, relative.distances), project, output, to_wall, kRadiusMetres).percent_right,
        90);

    // What only a missing camera shared is unseen.
    frames[1] = {};
    const Plain<float> partial = floats_of(device, sweep.measure(project, output, 0, frames).distances);
    project.cameras.erase(project.cameras.begin() + 1);
    QCOMPARE(score(partial, project, output, to_wall).unseen_with_distance, 0);
  }

  void the_demo_is_within_five_percent_data() { add_device_rows(); }
  void the_demo_is_within_five_percent() {
    FETCH_DEVICE(device);
    const Project project = demo::rig();
    std::vector<Image> frames;
    for (int camera = 0; camera < std::ssize(project.cameras); ++camera) {
      const auto picture = std::make_shared<demo::Picture>(demo::film_camera(project, camera));
      frames.push_back(to_device(device, Image::borrow(picture->view(), picture)));
    }
    const Output output{.size = {2048, 1024}};
    const demo::Picture truth = demo::film_panorama(project, output);
    const Plain<float> found =
        floats_of(device, SphereSweep(device).measure(project, output, 0, frames).distances);
    const Score courtyard = score(found, project, output, [&](int x, int y, const Vector& /*ray*/) {
      return truth.distance_metres[y * output.size.width + x];
    });
    qInfo("%.1f%%", courtyard.percent_right);
    QCOMPARE_GE(courtyard.percent_right, 90);
    QCOMPARE(courtyard.unseen_with_distance, 0);
  }

  void one_camera_has_no_depth() {
    const auto device = Device::open(DeviceChoice::cpu);
    Project project = benchmark_rig(2, 8);
    project.cameras[1].enabled = false;
    const std::vector<Image> frames(project.sources.size());
    VERIFY_REFUSED("no two cameras overlap",
                   (void)SphereSweep(device).measure(project, project.output, 0, frames));
  }
};

QTEST_GUILESS_MAIN(SphereSweepTest)
#include "sphere_sweep_test.moc"

// Parallax correction, on rigs that stand in a textured room whose walls are 1 to 2.5 m away.
#include <numeric>

#include "compute/core/geometry.h"
#include "tests/stitch/stitched.h"
#include "tests/support/room.h"

using namespace seamline;
using namespace seamline::test;

namespace {

constexpr double kRadiusMetres = 0.03;

Project corrected(Project project) {
  project.parallax.corrected = true;
  return project;
}

/// Of the pixels within 2° of a seam between cameras that look along the horizon.
double seam_psnr(const Picture& picture, const Project& project, const Room& room) {
  std::vector<glm::vec3> axes;
  for (const Camera& camera : project.cameras) axes.emplace_back(rotation_of(camera.orientation, 0)[2]);
  return difference(picture,
                    [&](int x, int y) -> std::optional<glm::vec3> {
                      const glm::vec3 ray = equirect_direction(picture.size(), x, y);
                      std::array<glm::vec3, 2> nearest{};
                      std::ranges::partial_sort_copy(
                          axes, nearest, std::greater(), [&](glm::vec3 axis) { return dot(axis, ray); },
                          [&](glm::vec3 axis) { return dot(axis, ray); });
                      if (dot(normalize(nearest[0] - nearest[1]), ray) > std::sin(glm::radians(2.0F)))
                        return {};
                      return room.colour({}, ray);
                    })
      .psnr_db;
}

}  // namespace

class ParallaxTest : public QObject {
  Q_OBJECT

 private slots:
  void near_walls_join_data() { add_backend_rows(); }
  void near_walls_join() {
    FETCH_DEVICE(device);
    const Room room;
    for (const int number : {2, 3}) {
      const Project placed = on_their_axes(benchmark_rig(number, 4), kRadiusMetres);
      const auto frames = film_room(device, placed, room, PixelFormat::yuv420p);
      Project unplaced = benchmark_rig(number, 4);
      unplaced.blend = Blend::multiband;
      Project at_two_metres = placed;
      at_two_metres.stitch_distance_metres = 2.0;
      const double before = seam_psnr(stitched(device, unplaced, frames), placed, room);
      for (const Project& project : {unplaced, placed, at_two_metres}) {
        for (const PixelFormat pixels : {PixelFormat::rgba, PixelFormat::yuv420p}) {
          const double after = seam_psnr(stitched(device, corrected(project), frames, pixels), placed, room);
          QCOMPARE_GT(after, before + 18);
        }
      }
    }
  }

  void a_distant_or_blank_scene_is_left_alone_data() { add_device_rows(); }
  void a_distant_or_blank_scene_is_left_alone() {
    FETCH_DEVICE(device);
    const Project project = benchmark_rig(2, 4);
    for (const Room& room : {Room{}, Room{.noise = 0.03F}, Room{.contrast = 0, .noise = 0.03F}}) {
      const auto frames = film_room(device, project, room, PixelFormat::yuv420p);
      const double before = seam_psnr(stitched(device, project, frames), project, room);
      QCOMPARE_GT(seam_psnr(stitched(device, corrected(project), frames), project, room), before - 0.1);
    }
    // Waves repeat, so they match at many wrong distances.
    const auto frames = film_all(device, project, waves(150), PixelFormat::yuv420p);
    QCOMPARE_GT(difference(stitched(device, corrected(project), frames), waves(150)).psnr_db,
                difference(stitched(device, project, frames), waves(150)).psnr_db - 0.1);
  }

  void railings_stay_straight_data() { add_device_rows(); }
  void railings_stay_straight() {
    FETCH_DEVICE(device);
    const Project project = benchmark_rig(2, 4);
    // Bright bars every 5°, with each seam in a gap, where the grain is too fine for the cameras to share.
    const Scene railings = [](glm::vec3 ray) {
      const float bar = glm::smoothstep(0.5F, 0.9F, -std::cos(72 * std::atan2(ray.x, ray.z))) *
                        glm::smoothstep(0.3F, 0.5F, 1 - ray.y * ray.y);
      const float grain = glm::fract(43758.5F * std::sin(dot(ray, glm::vec3(127.1F, 311.7F, 74.7F))));
      return glm::vec3(glm::mix(0.05F + 0.06F * grain, 0.7F, bar));
    };
    const auto frames = film_all(device, project, railings, PixelFormat::yuv420p);
    QCOMPARE_GT(difference(stitched(device, corrected(project), frames), railings).psnr_db,
                difference(stitched(device, project, frames), railings).psnr_db - 0.1);
  }

  void an_excepted_seam_is_left_alone_data() { add_device_rows(); }
  void an_excepted_seam_is_left_alone() {
    FETCH_DEVICE(device);
    Project project = on_their_axes(benchmark_rig(3, 4), kRadiusMetres);
    const auto frames = film_room(device, project, {}, PixelFormat::yuv420p);
    const Picture plain = stitched(device, project, frames);
    project.parallax = {true, {{1, 0}}};
    const Picture picture = stitched(device, project, frames);
    const auto change_around = [&](int seam_x) {
      return difference(picture,
                        [&](int x, int y) {
                          return std::abs(x - seam_x) < 30 && std::abs(y - 256) < 100
                                     ? std::optional<glm::vec3>(plain.at(x, y))
                                     : std::nullopt;
                        })
          .worst;
    };
    QCOMPARE(change_around(640), 0);
    QCOMPARE_GT(change_around(384), 20);
  }

  void noise_does_not_shake_it_and_a_seek_changes_nothing_data() { add_device_rows(); }
  void noise_does_not_shake_it_and_a_seek_changes_nothing() {
    FETCH_DEVICE(device);
    const Project project = corrected(on_their_axes(benchmark_rig(2, 4), kRadiusMetres));
    std::vector<std::vector<Image>> shot;
    for (unsigned seed = 0; seed < 6; ++seed) {
      // Only luma is matched, so the clean chroma shows how the picture moves.
      shot.push_back(film_room(device, project, {.noise = 0.05F, .seed = seed}, PixelFormat::yuv444p));
    }
    const Image target = Image::allocate(device, {project.output.size, PixelFormat::yuv444p});
    const auto chroma = [&](Stitcher& stitcher, int frame) {
      stitcher.stitch(project, project.output, frame, shot[frame], target);
      stitcher.queue().wait();
      return bytes_of(to_host(device, target)).sliced(qsizetype{1440} * 720);
    };
    const auto shake = [](const QByteArray& a, const QByteArray& b) {
      return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                                [](uchar p, uchar q) { return (p - q) * (p - q); });
    };
    Stitcher playing(device);
    std::vector<QByteArray> played;
    std::vector<QByteArray> alone;
    Stitcher seeking(device);
    for (int frame = 0; frame < 6; ++frame) {
      played.push_back(chroma(playing, frame));
      seeking.forget();
      alone.push_back(chroma(seeking, frame));
    }
    QCOMPARE_LT(shake(played[4], played[5]), shake(alone[4], alone[5]) / 2);

    seeking.forget();
    for (int frame = 5 - frames_to_remember(project); frame < 5; ++frame)
      seeking.remember(project, frame, shot[frame], target.format());
    QVERIFY(chroma(seeking, 5) == played[5]);

    Stitcher live(device);
    for (const std::vector<Image>& frames : shot) {
      live.advance();
      live.stitch(project, project.output, 0, frames, target);
      live.queue().wait();
    }
    QVERIFY(bytes_of(to_host(device, target)).sliced(qsizetype{1440} * 720) == played[5]);
  }
};

QTEST_GUILESS_MAIN(ParallaxTest)
#include "parallax_test.moc"

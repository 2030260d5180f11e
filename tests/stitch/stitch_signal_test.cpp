// What the stitch does to samples: formats, gains and filtering.
#include <random>

#include "tests/stitch/stitched.h"

using namespace seamline;
using namespace seamline::test;

namespace {

bool is_colour(const PixelFormatInfo& info) {
  return info.model == ColourModel::rgb || info.model == ColourModel::yuv;
}

}  // namespace

class StitchSignalTest : public QObject {
  Q_OBJECT

 private slots:
  void codes_pass_through_unchanged_data() { add_backend_rows(); }
  void codes_pass_through_unchanged() {
    FETCH_DEVICE(device);
    using enum PixelFormat;
    std::mt19937 random(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    Project project = panorama_rig({512, 256}, {512, 256});
    std::vector<glm::vec3> noise(std::size_t{512} * 256);
    for (glm::vec3& colour : noise)
      colour = glm::vec3(random() % 1024, random() % 1024, random() % 1024) / 1023.0F;
    for (const PixelFormat pixels : {rgb24, yuv420p, nv12, yuv444p, p010, yuv420p10, gbrp10}) {
      const Image frame = paint({{512, 256}, pixels}, [&](int x, int y) { return noise[y * 512 + x]; });
      for (const Sampling sampling : {Sampling::bilinear, Sampling::bicubic}) {
        project.output.sampling = sampling;
        QVERIFY2(
            bytes_of(stitch_image(device, project, {to_device(device, frame)}, pixels)) == bytes_of(frame),
            std::string(describe(pixels).name).c_str());
      }
    }
  }

  void every_colour_format_goes_in_and_comes_out_data() { add_backend_rows(); }
  void every_colour_format_goes_in_and_comes_out() {
    FETCH_DEVICE(device);
    const Scene scene = waves(6);
    Project project = benchmark_rig(2, 13);
    project.output.size = {401, 200};
    const auto plain = film_all(device, project, scene, PixelFormat::yuv444p16);
    for (const PixelFormatInfo& info : pixel_formats()) {
      if (!is_colour(info)) continue;
      const auto frames = film_all(device, project, scene, info.format);
      VERIFY_WITHIN(3.5, difference(stitched(device, project, frames), scene), info.name);
      VERIFY_WITHIN(4.5, difference(stitched(device, project, frames, PixelFormat::nv12), scene), info.name);
      VERIFY_WITHIN(3.5, difference(stitched(device, project, plain, info.format), scene), info.name);
    }
  }

  void cameras_may_differ_in_format_and_matrix_data() { add_backend_rows(); }
  void cameras_may_differ_in_format_and_matrix() {
    FETCH_DEVICE(device);
    const Scene scene = waves(6);
    const Project project = benchmark_rig(3, 6);
    const std::pair<PixelFormat, ColourSpec> formats[] = {
        {PixelFormat::yuv420p, {ColourMatrix::bt601, ColourRange::full, ChromaSiting::centre}},
        {PixelFormat::p010, {ColourMatrix::bt2020, ColourRange::limited, ChromaSiting::top_left}},
        {PixelFormat::uyvy422, {}},
        {PixelFormat::bgra, {}}};
    std::vector<Image> frames;
    for (const auto& [pixels, colour] : formats) {
      frames.push_back(
          to_device(device, film(project, static_cast<int>(frames.size()), scene, pixels, colour)));
    }
    VERIFY_WITHIN(3, difference(stitched(device, project, frames), scene), "to RGB");
    VERIFY_WITHIN(3, difference(stitched(device, project, frames, PixelFormat::yuv420p10), scene), "to YUV");
  }

  void grey_footage_stays_grey_data() { add_device_rows(); }
  void grey_footage_stays_grey() {
    FETCH_DEVICE(device);
    const Scene scene = [](const glm::vec3& ray) { return glm::vec3(waves(6)(ray).g); };
    const Project project = benchmark_rig(2, 12);
    for (const PixelFormat grey : {PixelFormat::gray8, PixelFormat::gray12, PixelFormat::grayf32}) {
      const auto frames = film_all(device, project, scene, grey);
      for (const PixelFormat pixels : {PixelFormat::rgba, PixelFormat::nv12, grey}) {
        VERIFY_WITHIN(2, difference(stitched(device, project, frames, pixels), scene), describe(grey).name);
      }
    }
  }

  void corrections_undo_exposure_tint_and_vignetting_data() { add_backend_rows(); }
  void corrections_undo_exposure_tint_and_vignetting() {
    FETCH_DEVICE(device);
    const Scene scene = waves(6);
    Project project = benchmark_rig(2, 6);
    project.cameras[0].correction = {.exposure_stops = 1.0, .red_gain = 1.3, .blue_gain = 0.8};
    project.cameras[1].correction = {
        .vignetting = {1, -0.6, 0.1, 0.05}, .vignetting_shift_pixels = {20, -9}, .gamma = 2};
    const auto frames = film_all(device, project, scene, PixelFormat::yuv420p10);
    VERIFY_WITHIN(1.5, difference(stitched(device, project, frames), scene), "to RGB");
    VERIFY_WITHIN(2, difference(stitched(device, project, frames, PixelFormat::p010), scene), "to YUV");
    QVERIFY(difference(stitched(device, benchmark_rig(2, 6), frames), scene).worst > 40);
  }

  void gains_clip_each_primary_and_follow_the_response_data() { add_backend_rows(); }
  void gains_clip_each_primary_and_follow_the_response() {
    FETCH_DEVICE(device);
    Project project = panorama_rig({512, 256}, {512, 256});
    Correction& correction = project.cameras[0].correction;
    const auto sky = [](int x, int y) {
      return glm::vec3(0.6, 0.8, 0.95) * static_cast<float>(x + y) / 768.0F;
    };
    const std::vector frames{to_device(device, paint({{512, 256}, PixelFormat::yuv420p10}, sky))};
    correction = {.exposure_stops = 2.0, .red_gain = 0.5, .gamma = 2};
    const glm::vec3 gains(std::sqrt(2.0F), 2, 2);
    const auto clipped = [&](int x, int y) { return std::optional(min(sky(x, y) * gains, 1.0F)); };
    // A camera that records the sine of a quarter turn of the signal.
    const auto bent = [&](int x, int y) { return std::optional(sin(min(asin(sky(x, y)) * gains, 1.5708F))); };
    for (const PixelFormat pixels : {PixelFormat::rgba64, PixelFormat::p010, PixelFormat::yuv444p10}) {
      correction.response.clear();
      VERIFY_WITHIN(1.5, difference(stitched(device, project, frames, pixels), clipped),
                    describe(pixels).name);
      for (int i = 0; i <= 64; ++i) correction.response.push_back(std::sin(i * kernels::kPi / 128));
      VERIFY_WITHIN(1.5, difference(stitched(device, project, frames, pixels), bent), describe(pixels).name);
    }
  }

  void a_small_output_does_not_alias_data() { add_backend_rows(); }
  void a_small_output_does_not_alias() {
    FETCH_DEVICE(device);
    // Stripes far too fine for the output average to grey, whatever their period and the scale.
    for (const float period : {2.0F, 2.3F, 3.1F}) {
      const auto stripes = [&](int x, int y) {
        return glm::vec3(0.5F + 0.25F * (std::cos(6.2832F * static_cast<float>(x) / period) +
                                         std::cos(6.2832F * static_cast<float>(y) / period)));
      };
      const std::vector frames{to_device(device, paint({{1200, 900}, PixelFormat::nv12}, stripes))};
      for (const int width : {330, 250, 170, 97, 40}) {
        Project project =
            project_of({camera_of(LensModel::rectilinear, {1200, 900}, 60)}, {width, width / 2});
        project.output.projection = Projection::rectilinear;
        project.output.fov_degrees = 58.0;
        for (const Sampling sampling : {Sampling::bilinear, Sampling::bicubic}) {
          project.output.sampling = sampling;
          // Point sampling would leave 12 dB.
          const double psnr_db =
              difference(stitched(device, project, frames, PixelFormat::nv12), [](int, int) {
                return std::optional(glm::vec3(0.5));
              }).psnr_db;
          QVERIFY2(psnr_db > 22, fmt::format("{} px to {}: {:.1f} dB", period, width, psnr_db).c_str());
        }
      }
    }
  }

  void a_small_output_keeps_its_place_data() { add_backend_rows(); }
  void a_small_output_keeps_its_place() {
    FETCH_DEVICE(device);
    const Scene scene = waves(3);
    Project project = benchmark_rig(3, 2);
    const auto frames = film_all(device, project, scene, PixelFormat::p010);
    for (const int width : {1000, 500, 250, 126}) {
      project.output.size = {width, width / 2};
      VERIFY_WITHIN(1.5, difference(stitched(device, project, frames), scene), width);
    }
  }
};

QTEST_GUILESS_MAIN(StitchSignalTest)
#include "stitch_signal_test.moc"

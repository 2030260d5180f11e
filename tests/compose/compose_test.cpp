// Overlays and looks, against analytic truth and FFmpeg.
#include <QtEndian>
#include <numeric>
#include <random>

#include "compute/compose/composer.h"
#include "compute/compose/cube_file.h"
#include "compute/compose/placement.h"
#include "compute/core/geometry.h"
#include "compute/core/names.h"
#include "compute/device/convert.h"
#include "tests/compose/overlay_files.h"
#include "tests/stitch/stitched.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

#if SEAMLINE_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

using namespace seamline;
using namespace seamline::test;
namespace fs = std::filesystem;

namespace {

constexpr Size kPanorama{360, 180};
const glm::vec3 kGround(0.2, 0.5, 0.3);
const glm::vec3 kInk(0.9, 0.3, 0.7);

using Truth = std::optional<glm::vec3>;

/// A sphere of one colour, or only the part of it within 30° of the front.
struct Set {
  explicit Set(std::shared_ptr<Device> on, bool whole = true)
      : device(std::move(on)), project(panorama_rig({64, 32}, kPanorama)) {
    if (!whole) project.cameras = {camera_of(LensModel::rectilinear, {64, 64}, 60)};
    frames = {to_device(
        device, paint({project.cameras[0].size, PixelFormat::gbrp16}, [](int, int) { return kGround; }))};
  }

  Image draw(Composer& composer, const Output& output, PixelFormat pixels = PixelFormat::rgba64,
             Rational time = {}) const {
    const Image target = Image::allocate(device, {output.size, pixels});
    composer.stitch(project, output, time, frames, target);
    composer.queue().wait();
    return to_host(device, target);
  }
  [[nodiscard]] Image draw(PixelFormat pixels = PixelFormat::rgba64) const {
    Composer composer(device, ComposeUse::render);
    return draw(composer, project.output, pixels);
  }
  [[nodiscard]] Picture picture(PixelFormat pixels = PixelFormat::rgba64) const {
    return {device, draw(pixels)};
  }

  std::shared_ptr<Device> device;
  Project project;
  std::vector<Image> frames;
};

/// Red counts across, and green down.
glm::vec3 chart(glm::vec2 at) {
  return {0.1F + 0.8F * at.x, 0.1F + 0.8F * at.y, 0.5F};
}

/// What lies at a place in the chart, from 0 to 1; nothing near its edges.
Truth on_chart(glm::vec2 at, float margin) {
  const float reach = std::max(std::abs(at.x - 0.5F), std::abs(at.y - 0.5F));
  return std::abs(reach - 0.5F) < margin ? Truth() : reach < 0.5F ? chart(at) : kGround;
}

glm::vec2 turned(glm::vec2 point, float degrees) {
  const float c = std::cos(glm::radians(degrees));
  const float s = std::sin(glm::radians(degrees));
  return {c * point.x - s * point.y, s * point.x + c * point.y};
}

Truth direction_in(const Output& output, int x, int y) {
  if (output.projection == Projection::equirect) return equirect_direction(output.size, x, y);
  Vector ray;
  return view_direction(view_geometry({}, output, 0), {1.0 * x, 1.0 * y}, ray) ? Truth({ray.x, ray.y, ray.z})
                                                                               : Truth();
}

float distance(glm::vec4 found, glm::vec3 rgb, float alpha = 1) {
  return 255 * glm::length(found - glm::vec4(rgb, alpha));
}

}  // namespace

class ComposeTest : public QObject {
  Q_OBJECT

  Scratch files_;
  fs::path chart_, ink_, half_ink_, look_;

 private slots:
  void initTestCase() {
    chart_ = write_png(files_ / "chart.png", {200, 100}, [](int x, int y) {
      return glm::vec4(chart((glm::vec2(x, y) + 0.5F) / glm::vec2(200, 100)), 1);
    });
    ink_ = write_png(files_ / "ink.png", {kInk, 1});
    half_ink_ = write_png(files_ / "half.png", {kInk, 0.5});
    look_ = write_cube(files_ / "look.cube", 5, swapped_and_lifted);
  }

  void a_sticker_lies_flat_in_every_projection_data() { add_backend_rows(); }
  void a_sticker_lies_flat_in_every_projection() {
    FETCH_DEVICE(device);
    Set set(device);
    set.project.horizon = {20.0, 10.0, 5.0};
    Composer composer(device, ComposeUse::render);
    for (const glm::vec3 place : {glm::vec3(25, 15, 30), {178, -5, 0}, {0, -90, 0}, {40, 80, -70}}) {
      set.project.overlays = {{.file = chart_, .place = {place.x, place.y, place.z}, .width_degrees = 90.0}};
      for (std::size_t i = 0; i < kNames<Projection>.size(); ++i) {
        const auto projection = static_cast<Projection>(i);
        const Output output{
            .size = {250, 125}, .projection = projection, .fov_degrees = default_fov_degrees(projection)};
        const auto truth = [&](int x, int y) -> Truth {
          const Truth direction = direction_in(output, x, y);
          if (!direction) return {};
          const glm::vec2 level = turned({direction->x, direction->z}, place.x);
          const glm::vec2 tilted = turned({direction->y, level.y}, -place.y);
          if (tilted.y < 0.01) return kGround;
          return on_chart(turned(glm::vec2(level.x, tilted.x) / tilted.y, -place.z) / glm::vec2(2, 1) + 0.5F,
                          0.08F);
        };
        VERIFY_WITHIN(0.6, difference({device, set.draw(composer, output)}, truth),
                      fmt::format("{} at yaw {}", name_of(projection), place.x));
      }
    }
  }

  void a_layer_wraps_and_covers_the_poles_data() { add_device_rows(); }
  void a_layer_wraps_and_covers_the_poles() {
    FETCH_DEVICE(device);
    Set set(device);
    set.project.overlays = {
        {.file = chart_, .kind = OverlayKind::layer, .place = {170.0, 40.0}, .width_degrees = 100.0}};
    VERIFY_WITHIN(0.1,
                  difference(set.picture(),
                             [](int x, int y) {
                               return on_chart({(static_cast<float>((x + 60) % 360) + 0.5F) / 100,
                                                (static_cast<float>(y) - 24.5F) / 50},
                                               0);
                             }),
                  "across the back");

    set.project.overlays = {{.file = write_png(files_ / "all.png", {kInk, 1}, {50, 25}),
                             .kind = OverlayKind::layer,
                             .place = {33.0},
                             .width_degrees = 360.0}};
    for (const Output& output : {set.project.output,
                                 cube_output(33, Sampling::bilinear),
                                 {.size = {101, 67}, .projection = Projection::eac}}) {
      set.project.output = output;
      VERIFY_WITHIN(0.1, difference(set.picture(), [](int, int) { return kInk; }),
                    name_of(output.projection));
    }
  }

  void a_caption_holds_still_and_previews_where_it_lands_data() { add_device_rows(); }
  void a_caption_holds_still_and_previews_where_it_lands() {
    FETCH_DEVICE(device);
    Set set(device);
    set.project.overlays = {
        {.file = chart_, .kind = OverlayKind::caption, .offset = {0.2, -0.1}, .width_fraction = 0.5}};
    const auto truth = [](int x, int y) {
      return on_chart((glm::vec2(x, y) + 0.5F - glm::vec2(90, 15)) / glm::vec2(100, 50), 0.03F);
    };
    for (const Projection projection :
         {Projection::equirect, Projection::cylindrical, Projection::rectilinear, Projection::stereographic,
          Projection::fisheye, Projection::reframe}) {
      const Output frame{.size = {200, 100},
                         .projection = projection,
                         .view = {50.0, 20.0, 10.0},
                         .fov_degrees = 130.0,
                         .rise = 0.1};
      Composer composer(device, ComposeUse::render);
      VERIFY_WITHIN(0.1, difference({device, set.draw(composer, frame)}, truth), name_of(projection));
      composer.set_frame(frame);
      VERIFY_WITHIN(0.1, difference({device, set.draw(composer, frame)}, truth),
                    fmt::format("{} as a view", name_of(projection)));
      const Picture behind(device, set.draw(composer, {.size = {32, 32},
                                                       .projection = Projection::rectilinear,
                                                       .view = {-130.0},
                                                       .fov_degrees = 60.0}));
      VERIFY_WITHIN(0.1, difference(behind, [](int, int) { return kGround; }), "outside the frame");
    }
  }

  void alpha_mask_opacity_and_order_multiply_data() { add_backend_rows(); }
  void alpha_mask_opacity_and_order_multiply() {
    FETCH_DEVICE(device);
    Set set(device);
    // The hidden colour must not bleed, and the mask has another size.
    const fs::path holed = write_png(files_ / "holed.png", {16, 16}, [](int x, int) {
      return x < 8 ? glm::vec4(1, 1, 1, 0) : glm::vec4(0, 0, 0, 0.8);
    });
    const fs::path mask = write_png(files_ / "mask.png", {6, 6},
                                    [](int, int y) { return glm::vec4(glm::vec3(y < 3 ? 0.5 : 0), 1); });
    set.project.overlays = {
        {.file = half_ink_, .width_degrees = 80.0},
        {.file = holed, .mask = mask, .width_degrees = 60.0, .opacity = Curve({{0, 1}, {2, 0}})},
        {.file = ink_, .enabled = false}};
    Composer composer(device, ComposeUse::render);
    const glm::vec3 under = glm::mix(kGround, kInk, 0.5F);
    for (const int time : {0, 1, 2}) {
      const Picture picture(device, set.draw(composer, set.project.output, PixelFormat::rgba64, time));
      QVERIFY(distance(picture.at(195, 75), under * (1 - 0.4F * (1 - 0.5F * static_cast<float>(time)))) <
              0.1);
      QVERIFY(distance(picture.at(195, 105), under) < 0.1);
      for (int x = 160; x < 200; ++x) QVERIFY(picture.at(x, 75).r < under.r + 1e-4);
    }
  }

  void edits_leave_no_trace_data() { add_device_rows(); }
  void edits_leave_no_trace() {
    FETCH_DEVICE(device);
    Set set(device);
    std::mt19937 random(3);
    const auto between = [&](double low, double high) {
      return std::uniform_real_distribution(low, high)(random);
    };
    set.project.overlays = {nadir_patch(chart_), {.file = half_ink_}, {.file = chart_}};
    Composer composer(device, ComposeUse::watch);
    for (int edit = 0; edit < 40; ++edit) {
      Overlay& overlay = set.project.overlays[random() % 3];
      overlay.place = {between(-180, 180), between(-90, 90), between(-180, 180)};
      overlay.offset = {between(-0.5, 0.5), between(-0.5, 0.5)};
      overlay.kind = static_cast<OverlayKind>(random() % 3);
      overlay.enabled = random() % 5 != 0;
      const Image edited = set.draw(composer, set.project.output, PixelFormat::nv12);
      QVERIFY2(bytes_of(edited) == bytes_of(set.draw(PixelFormat::nv12)), QByteArray::number(edit));
    }
  }

  void over_nothing_an_overlay_is_taken_whole_data() { add_backend_rows(); }
  void over_nothing_an_overlay_is_taken_whole() {
    FETCH_DEVICE(device);
    Set set(device, false);
    set.project.overlays = {
        {.file = half_ink_, .kind = OverlayKind::layer, .place = {30.0}, .width_degrees = 41.0}};
    set.project.look = {look_};
    for (const PixelFormat pixels : {PixelFormat::rgba, PixelFormat::nv12, PixelFormat::yuv444p10}) {
      const Picture picture = set.picture(pixels);
      QVERIFY(distance(picture.at(200, 90), glm::mix(swapped_and_lifted(kGround), kInk, 0.5F)) < 2);
      QVERIFY(distance(picture.at(220, 90), kInk) < 2);
      QVERIFY(distance(picture.at(300, 90), {}, pixels == PixelFormat::rgba ? 0 : 1) < 0.1);
    }
    // Its edge halves this pixel.
    QVERIFY(distance(set.picture().at(230, 90), kInk, 0.5) < 1);
    QVERIFY(distance(set.picture(PixelFormat::rgb48).at(230, 90), kInk / 2.0F) < 1);
  }

  void a_shrunken_picture_does_not_alias_data() { add_device_rows(); }
  void a_shrunken_picture_does_not_alias() {
    FETCH_DEVICE(device);
    Set set(device);
    const fs::path fine = write_png(files_ / "fine.png", {601, 601}, [](int x, int y) {
      return glm::vec4(x % 2, y % 3 == 0, (x + y) % 2, 1);
    });
    for (const double degrees : {110.0, 75.0, 50.0, 37.0, 22.0}) {
      for (const double pitch : {0.0, -90.0}) {
        set.project.overlays = {{.file = fine, .place = {0.0, pitch, 7.0}, .width_degrees = degrees}};
        const glm::vec3 middle = pitch == 0 ? glm::vec3(0, 0, 1) : glm::vec3(0, 1, 0);
        const auto truth = [&](int x, int y) {
          const bool within =
              glm::dot(equirect_direction(kPanorama, x, y), middle) > std::cos(glm::radians(degrees * 0.4));
          return within && y < 176 ? Truth({0.5, 1.0 / 3, 0.5}) : Truth();
        };
        // One tap would be about 10 dB from the mean.
        const double psnr_db = difference(set.picture(), truth).psnr_db;
        QVERIFY2(psnr_db > (pitch == 0 ? 24 : 18),
                 fmt::format("{:.1f} dB at {}°, pitch {}", psnr_db, degrees, pitch).c_str());
      }
    }
  }

  void every_output_format_takes_them_data() { add_backend_rows(); }
  void every_output_format_takes_them() {
    FETCH_DEVICE(device);
    Set set(device);
    set.project.output.size = {130, 65};
    const auto fading = [](int x, int y) {
      const glm::vec2 at = glm::vec2(x, y) / 63.0F;
      return glm::vec4(chart(at), std::pow(std::sin(at.x * 3.14159F) * std::sin(at.y * 3.14159F), 2));
    };
    set.project.overlays = {{.file = write_png(files_ / "fading.png", {64, 64}, fading),
                             .kind = OverlayKind::layer,
                             .width_degrees = 170.0}};
    Composer composer(device, ComposeUse::render);
    const auto queue = device->make_queue();
    for (const fs::path& look : {fs::path(), look_}) {
      set.project.look = {look};
      const Image reference = to_device(device, set.draw());
      for (const PixelFormatInfo& info : pixel_formats()) {
        if (!info.is_output() || info.model == ColourModel::depth) continue;
        const Image expected = Image::allocate(device, {reference.size(), info.format});
        convert(*queue, reference, expected);
        queue->wait();
        const Picture truth(device, expected);
        const double limit = info.bits == 8 || info.format == PixelFormat::rgb210 ? 3.4 : 0.9;
        VERIFY_WITHIN(limit,
                      difference({device, set.draw(composer, set.project.output, info.format)},
                                 [&](int x, int y) { return glm::vec3(truth.at(x, y)); }),
                      info.name);
      }
    }
  }

  void what_no_overlay_touches_keeps_its_codes_data() { add_backend_rows(); }
  void what_no_overlay_touches_keeps_its_codes() {
    FETCH_DEVICE(device);
    Set set(device);
    set.frames = film_all(device, set.project, waves(5), PixelFormat::yuv420p10);
    set.project.overlays = {
        {.file = write_png(files_ / "clear.png", {64, 64},
                           [](int x, int y) { return glm::vec4(1, 1, 1, x == 32 && y == 32); }),
         .width_degrees = 40.0}};
    for (const PixelFormat pixels :
         {PixelFormat::p010, PixelFormat::yuv420p, PixelFormat::gbrp16, PixelFormat::bgra}) {
      const QByteArray bare = bytes_of(stitch_image(device, set.project, set.frames, pixels));
      const QByteArray composed = bytes_of(set.draw(pixels));
      const int changed =
          std::inner_product(bare.begin(), bare.end(), composed.begin(), 0, std::plus(), std::not_equal_to());
      QVERIFY2(changed > 0 && changed <= 24,
               fmt::format("{}: {} bytes", describe(pixels).name, changed).c_str());
    }
  }

  void a_logo_on_hdr_is_at_reference_white() {
    Set set(Device::open(DeviceChoice::cpu));
    const ColourSpec pq{.transfer = Transfer::pq, .primaries = Primaries::bt2020};
    set.project.overlays = {{.file = write_png(files_ / "white.png", glm::vec4(1))}};
    const Image target = Image::allocate(set.device, {kPanorama, PixelFormat::gbrp16, pq});
    Composer(set.device, ComposeUse::render)
        .stitch(set.project, set.project.output, 0, std::array{set.frames[0].with_colour(pq)}, target);
    // BT.2408 puts graphics at 58% of PQ.
    QVERIFY(std::abs(reinterpret_cast<const std::uint16_t*>(target.view().row(0, 90))[180] / 65535.0 - 0.58) <
            0.005);
  }

  void a_lut_gives_what_ffmpeg_gives_data() { add_backend_rows(); }
  void a_lut_gives_what_ffmpeg_gives() {
    REQUIRE_PROGRAM("ffmpeg");
    FETCH_DEVICE(device);
    std::mt19937 random(8);
    const auto noise = [&] { return std::uniform_real_distribution<float>(-0.1F, 1.1F)(random); };
    write_cube(files_ / "lut3d.cube", 7, [&](glm::vec3) { return glm::vec3{noise(), noise(), noise()}; });
    std::string curves = "LUT_1D_SIZE 9\n";
    for (int i = 0; i < 27; ++i) curves += fmt::format("{:.5f}{}", noise(), i % 3 == 2 ? "\n" : " ");
    files_.write("lut1d.cube", curves);

    Set set(device);
    set.project = panorama_rig({128, 64}, {128, 64});
    set.frames = film_all(
        device, set.project,
        [](glm::vec3 ray) { return glm::clamp(0.5F + 0.6F * glm::sin(ray * 9.0F), 0.0F, 1.0F); },
        PixelFormat::gbrp16);
    files_.write("in.raw", bytes_of(set.draw(PixelFormat::gbrp16)).toStdString());
    for (const QString filter : {"lut3d", "lut1d"}) {
      const QByteArray theirs =
          ffmpeg({"-f", "rawvideo", "-pix_fmt", "gbrp16le", "-s", "128x64", "-i", "in.raw", "-vf",
                  filter + "=" + filter + ".cube", "-f", "rawvideo", "-"},
                 files_.path().c_str());
      set.project.look = {files_ / (filter.toStdString() + ".cube")};
      const QByteArray ours = bytes_of(set.draw(PixelFormat::gbrp16));
      QCOMPARE(ours.size(), theirs.size());
      int worst = 0;
      for (qsizetype i = 0; i < ours.size(); i += 2)
        worst = std::max(worst, std::abs(qFromLittleEndian<quint16>(ours.data() + i) -
                                         qFromLittleEndian<quint16>(theirs.data() + i)));
      QVERIFY2(worst <= 2, qPrintable(filter + " is off by " + QString::number(worst)));
    }
  }

  void a_look_follows_its_domain_shaper_and_strength_data() { add_device_rows(); }
  void a_look_follows_its_domain_shaper_and_strength() {
    FETCH_DEVICE(device);
    const std::string identity = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n";
    const std::pair<std::string, glm::vec3> cases[] = {
        {"LUT_3D_SIZE 2\nDOMAIN_MIN 0.1 -1 0\nDOMAIN_MAX 0.5 1 0.2\n" + identity, {0.25, 0.75, 1}},
        {"LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 100\n0 0 0\n100 200 "
         "400\n" +
             identity,
         {0.1, 0.5, 0.6}},
        {"LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\n" + identity, (kGround * 876.0F + 64.0F) / 1023.0F},
        {"LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n" + identity, kGround}};
    Set set(device);
    for (const auto& [text, expected] : cases) {
      set.project.look = {files_.write("case.cube", text), 0.5};
      QVERIFY2(distance(set.picture().at(9, 9), glm::mix(kGround, expected, 0.5F)) < 0.05, text.c_str());
    }
  }

  void a_steep_look_does_not_band_an_eight_bit_output() {
    Set set(Device::open(DeviceChoice::cpu));
    set.project = panorama_rig(kPanorama, kPanorama);
    set.frames = {paint({kPanorama, PixelFormat::gbrp16},
                        [](int x, int) { return glm::vec3(static_cast<float>(x) / 3600); })};
    set.project.look = {files_.write("steep.cube", "LUT_1D_SIZE 2\nDOMAIN_MAX 0.1 0.1 0.1\n0 0 0\n1 1 1\n")};
    VERIFY_WITHIN(0.7,
                  difference(set.picture(PixelFormat::yuv420p),
                             [](int x, int) { return glm::vec3(static_cast<float>(x) / 360); }),
                  "a ramp");
  }

  void cube_files_read_as_people_save_them() {
    const std::vector<Lut::Rgb> entries{{0, 0.25, 0}, {1, 0.5, 1}};
    for (const char* text :
         {"\xEF\xBB\xBFTITLE \"No. #1, caf\xE9\"\r\nLUT_1D_SIZE 2\r\n0 0.25 0\r\n1 0.5 1\r\n\r\n",
          "# made by hand\rlut_1d_size\t2 \r0 .25 -0\r+1. 5e-1 1E0",
          "\n  LUT_1D_SIZE 2 # two\nBMD_TITLE x\n\n\t0\t0.25\t1e-60 \n# between\n1 0.5 1 # last\n"}) {
      QVERIFY2(read_cube_file(files_.write("saved.CUBE", text)).curves.entries == entries, text);
    }
    VERIFY_REFUSED("line 3: expected three numbers, with decimal points",
                   parse_cube("LUT_1D_SIZE 2\n0 0 0\n1,0 1,0 1,0\n"));
    VERIFY_REFUSED("line 2: expected three", parse_cube("LUT_1D_SIZE 2\r\nnan 0 0\r\n1 1 1\r\n"));
    VERIFY_REFUSED("has 1 entries, and its size calls for 8", parse_cube("LUT_3D_SIZE 2\n0 0 0\n"));
    VERIFY_REFUSED("line 4: there are more entries", parse_cube("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1\n"));
    VERIFY_REFUSED("from 2 to 129", parse_cube("LUT_3D_SIZE 256\n"));
    VERIFY_REFUSED("domain must end above", parse_cube("LUT_1D_SIZE 2\nDOMAIN_MAX 1 0 1\n0 0 0\n1 1 1\n"));
    VERIFY_REFUSED("not a .cube LUT", parse_cube("0 64 128 192\n"));
    VERIFY_REFUSED("ink.png", read_cube_file(ink_));
  }

  void a_bad_file_stops_a_render_and_not_a_preview() {
    Set set(Device::open(DeviceChoice::cpu));
    const fs::path late = files_ / "late.png";
    set.project.overlays = {{.file = late}};
    VERIFY_REFUSED("late.png: there is no such file", set.draw());
    VERIFY_REFUSED("late.png", check_compositing(set.project));
    Composer watcher(set.device, ComposeUse::watch);
    const auto middle = [&](Composer& composer) {
      return Picture(set.device, set.draw(composer, set.project.output)).at(180, 90);
    };
    QVERIFY(distance(middle(watcher), kGround) < 0.1);

    write_png(late, {kInk, 1});
    Composer renderer(set.device, ComposeUse::render);
    QVERIFY(distance(middle(watcher), kInk) < 0.1 && distance(middle(renderer), kInk) < 0.1);
    write_png(late, glm::vec4(1), {64, 64});
    QVERIFY(distance(middle(watcher), glm::vec3(1)) < 0.1 && distance(middle(renderer), kInk) < 0.1);
  }

  void a_gpus_surfaces_get_the_same_faces() {
#if SEAMLINE_WITH_CUDA
    const std::shared_ptr<Device> device = Device::open_all().back();
    if (!device->is_cuda()) QSKIP("this machine has no GPU");
    constexpr int kSide = 64;
    Set set(device);
    set.project.overlays = {nadir_patch(chart_), {.file = half_ink_, .place = { 45.0, 35.0 } }};
    set.project.look = {look_};
    for (const PixelFormat pixels : {PixelFormat::rgba, PixelFormat::rgba64}) {
      const int bits = describe(pixels).bits;
      const cudaChannelFormatDesc channels{bits, bits, bits, bits, cudaChannelFormatKindUnsigned};
      std::array<cudaArray_t, 6> arrays{};
      CubeSurfaces cube{.face_size = kSide, .pixels = pixels};
      for (int face = 0; face < 6; ++face) {
        QCOMPARE(cudaMallocArray(&arrays.at(face), &channels, kSide, kSide, cudaArraySurfaceLoadStore),
                 cudaSuccess);
        const cudaResourceDesc resource{.resType = cudaResourceTypeArray, .res = {
                                          .array =
                                          { arrays.at(face) }
                                        }};
        cudaSurfaceObject_t surface = 0;
        QCOMPARE(cudaCreateSurfaceObject(&surface, &resource), cudaSuccess);
        cube.faces.at(face) = surface;
      }
      Composer composer(device, ComposeUse::watch);
      composer.stitch(set.project, Sampling::bilinear, 0, set.frames, cube);
      const Image expected = set.draw(composer, cube_output(kSide, Sampling::bilinear), pixels);
      const Image found = Image::allocate(device, expected.format(), Memory::host);
      const int row_bytes = kSide * bits / 2;
      for (int face = 0; face < 6; ++face) {
        cudaMemcpy2DFromArray(found.view().row(0, face / 3 * kSide) + std::ptrdiff_t{face % 3} * row_bytes,
                              found.view().planes[0].stride, arrays.at(face), 0, 0, row_bytes, kSide,
                              cudaMemcpyDeviceToHost);
        cudaDestroySurfaceObject(cube.faces.at(face));
        cudaFreeArray(arrays.at(face));
      }
      QVERIFY(bytes_of(found) == bytes_of(expected));
    }
#else
    QSKIP("this build has no CUDA");
#endif
  }
};

QTEST_GUILESS_MAIN(ComposeTest)
#include "compose_test.moc"

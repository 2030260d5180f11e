#include <QOpenGLFramebufferObject>
#include <future>

#include "render/cube_ring.h"
#include "render/opengl.h"
#include "render/presenter.h"
#include "tests/render/context.h"
#include "tests/render/views.h"
#include "tests/support/scratch.h"

using namespace seamline;

namespace {

constexpr Size kScreen{600, 300};

ViewCamera view_of(ViewMode mode) {
  ViewCamera view;
  view.set_mode(mode);
  view.set_size({kScreen.width, kScreen.height});
  return view;
}

/// By the table of faces in OpenGL's specification, whose y is up.
Image cube_of(const test::Scene& scene, int face, PixelFormat pixels = PixelFormat::rgba) {
  return test::paint({{3 * face, 2 * face}, pixels}, [&](int x, int y) {
    const glm::vec2 f = (glm::vec2(x % face, y % face) + 0.5F) * 2.0F / static_cast<float>(face) - 1.0F;
    const std::array<glm::vec3, 6> rays{
        {{1, -f.y, -f.x}, {-1, -f.y, f.x}, {f.x, 1, f.y}, {f.x, -1, -f.y}, {f.x, -f.y, 1}, {-f.x, -f.y, -1}}};
    return scene(normalize(rays.at(y / face * 3 + x / face)) * glm::vec3(1, -1, 1));
  });
}

QImage drawn(Presenter& presenter, const ViewCamera& view, const Scene& scene) {
  QOpenGLFramebufferObject target(kScreen.width, kScreen.height);
  target.bind();
  gl().glViewport(0, 0, kScreen.width, kScreen.height);
  presenter.draw(view, 1, scene);
  return target.toImage();
}

/// Laid out as cube_output().
Image read_back(const Texture& cube) {
  const int face = cube.size().width;
  Image faces = Image::allocate(Device::open(DeviceChoice::cpu), {{3 * face, 2 * face}, PixelFormat::rgba64});
  QOpenGLFramebufferObject reader(1, 1);
  reader.bind();
  gl().glPixelStorei(GL_PACK_ROW_LENGTH, static_cast<int>(faces.view().planes[0].stride / 8));
  for (int i = 0; i < 6; ++i) {
    gl().glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_CUBE_MAP_POSITIVE_X + i,
                                cube.id(), 0);
    gl().glReadPixels(0, 0, face, face, GL_RGBA, GL_UNSIGNED_SHORT,
                      faces.view().row(0, i / 3 * face) + i % 3 * 8 * face);
  }
  gl().glPixelStorei(GL_PACK_ROW_LENGTH, 0);
  return faces;
}

/// The worst difference on each face, in 255ths.
std::array<double, 6> face_errors(const Image& faces, const Image& expected) {
  const auto cpu = Device::open(DeviceChoice::cpu);
  const test::Picture seen(cpu, faces);
  const test::Picture truth(cpu, expected);
  const int face = faces.size().height / 2;
  std::array<double, 6> errors{};
  for (int i = 0; i < 6; ++i) {
    errors.at(i) =
        test::difference(seen, [&](int x, int y) {
          return y / face * 3 + x / face == i ? std::optional(glm::vec3(truth.at(x, y))) : std::nullopt;
        }).worst;
  }
  return errors;
}

/// Fills on a worker while this thread serves, as the preview and the viewport do.
std::uint64_t fill(CubeRing& ring, int face, PixelFormat pixels, Queue& queue,
                   const std::function<void(const CubeSurfaces&)>& write) {
  auto ticket = std::async(std::launch::async, [&] { return ring.fill(face, pixels, queue, {}, write); });
  while (ticket.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) ring.serve();
  return ticket.get();
}

}  // namespace

class RenderTest : public QObject {
  Q_OBJECT

 private slots:
  void initTestCase() { QVERIFY(context_.make_current()); }

  void cleanup() { QCOMPARE(gl().glGetError(), GL_NO_ERROR); }

  void each_view_shows_the_scene_data() { add_views(); }
  void each_view_shows_the_scene() {
    QFETCH(const ViewMode, mode);
    const test::Scene scene = test::waves(12);
    Texture cube(Texture::Kind::cube);
    cube.upload(cube_of(scene, 256).view());
    Presenter presenter;
    const QImage image = drawn(presenter, view_of(mode), {.picture = {&cube}, .background = Qt::blue});
    const auto error = test::difference(image, [&](int x, int y) {
      const auto direction = test::direction_at_rest(mode, kScreen, x, y);
      return direction ? scene(*direction) : glm::vec3(0, 0, 1);
    });
    // A line along an edge of the cube, or half a pixel's shift, would show in the worst pixel.
    QCOMPARE_LT(error.worst, 3.5);
    QCOMPARE_GT(error.psnr_db, 50);
  }

  void points_and_rays_agree_data() { add_views(); }
  void points_and_rays_agree() {
    QFETCH(const ViewMode, mode);
    ViewCamera view = view_of(mode);
    view.zoom(1.7, {200, 140});
    view.drag({300, 150}, {340, 120});
    int checked = 0;
    for (double y = 3; y < kScreen.height; y += 37) {
      for (double x = 3; x < kScreen.width; x += 41) {
        const auto ray = view.ray_at({x, y});
        if (!ray) continue;
        QCOMPARE_LT(glm::distance(view.point_of(*ray).value(), {x, y}), 1e-6);
        ++checked;
      }
    }
    QCOMPARE_GT(checked, 50);
  }

  void the_picture_follows_a_drag_and_stays_under_the_wheel() {
    for (const ViewMode mode : {ViewMode::look_around, ViewMode::equirect, ViewMode::cube_cross}) {
      ViewCamera view = view_of(mode);
      const glm::dvec3 ray = view.ray_at({340, 150}).value();
      view.zoom(3, {340, 150});
      QCOMPARE_LT(glm::distance(view.point_of(ray).value(), {340, 150}), 1e-6);
      view.drag({340, 150}, {250, 150});
      QCOMPARE_LT(glm::distance(view.point_of(ray).value(), {250, 150}), 1e-6);
      view.reset();
      QVERIFY(view == view_of(mode));
    }
  }

  void a_view_stops_at_the_poles_and_the_picture_s_edge() {
    ViewCamera view = view_of(ViewMode::look_around);
    for (int i = 0; i < 20; ++i) view.drag({300, 0}, {300, 300});
    QCOMPARE(view.yaw_pitch_degrees().y, 90.0);
    view.set_mode(ViewMode::equirect);
    view.zoom(2, {300, 150});
    view.drag({0, 0}, {5000, 5000});
    QCOMPARE_LT(glm::length(view.panels().front().origin), 1e-6);
  }

  void sources_fit_the_screen_without_overlapping() {
    ViewCamera view = view_of(ViewMode::sources);
    const std::vector<Size> sizes{{1920, 1080}, {}, {1080, 1920}, {640, 480}, {1920, 1080}};
    view.set_sources(sizes);
    const std::vector<Box> panels = view.panels();
    QVERIFY(panels.at(1).empty());
    for (const int i : {0, 2, 3, 4}) {
      const Box& panel = panels.at(i);
      QCOMPARE(panel.size.x / panel.size.y, 1.0 * sizes[i].width / sizes[i].height);
      QVERIFY(Box({}, view.size()).contains(panel.origin) && Box({}, view.size()).contains(panel.at({1, 1})));
      for (int other = 0; other < i; ++other) QVERIFY(panel.intersection(panels[other]).empty());
    }
  }

  void clipping_is_striped_but_read_out_as_it_is() {
    Texture cube(Texture::Kind::cube);
    const auto bands = [](const glm::vec3& ray) {
      return ray.x < -0.3F ? glm::vec3(0) : ray.x > 0.3F ? glm::vec3(0.2F, 1, 0.2F) : glm::vec3(0.4F);
    };
    cube.upload(cube_of(bands, 64).view());
    Presenter presenter;
    const ViewCamera view = view_of(ViewMode::look_around);
    const QImage image = drawn(presenter, view, {.picture = {&cube}, .show_clipping = true});
    const auto count = [&](int left, const auto& is_stripe) {
      int found = 0;
      for (int x = left; x < left + 80; ++x) found += is_stripe(image.pixel(x, 150)) ? 1 : 0;
      return found;
    };
    QCOMPARE_GT(count(10, [](QRgb colour) { return qBlue(colour) == 255; }), 30);
    QCOMPARE(count(260, [](QRgb colour) { return colour != qRgb(102, 102, 102); }), 0);
    QCOMPARE_GT(count(510, [](QRgb colour) { return qRed(colour) == 255; }), 30);
    QCOMPARE(presenter.colour_at(view, 1, {.picture = {&cube}}, {550, 20}).value(), QColor(51, 255, 51));
    QVERIFY(!presenter.colour_at(view_of(ViewMode::cube_cross), 1, {.picture = {&cube}}, {5, 5}));
  }

  void uploaded_faces_keep_sixteen_bits() {
    const Image faces = cube_of(test::waves(5), 32, PixelFormat::rgba64);
    Texture cube(Texture::Kind::cube);
    cube.upload(faces.view());
    for (const double error : face_errors(read_back(cube), faces)) QCOMPARE_LT(error, 0.005);
  }

  void a_cube_that_cannot_be_had_is_refused() {
    Texture cube(Texture::Kind::cube);
    VERIFY_REFUSED("no room", cube.allocate({1 << 20, 1 << 20}, PixelFormat::rgba));
    cube.allocate({32, 32}, PixelFormat::rgba);
    QVERIFY(cube.id() != 0);
  }

  void cuda_writes_all_six_faces_as_the_cpu_does() {
    const auto gpu = Device::open(DeviceChoice::automatic);
    if (!SharedTexture::is_possible(*gpu)) QSKIP("OpenGL does not run on a CUDA device here");
    const auto cpu = Device::open(DeviceChoice::cpu);
    const Project project = test::benchmark_rig(1, 8);
    Stitcher on_gpu(gpu);
    Stitcher on_cpu(cpu);
    CubeRing ring(*gpu, [] {});
    // Round the ring more than once, with a new scene each time, and through changes of size and depth.
    for (int turn = 0; turn < 12; ++turn) {
      const int face = turn < 5 ? 256 : 352;
      const PixelFormat pixels = turn < 8 ? PixelFormat::rgba : PixelFormat::rgba64;
      const Sampling sampling = turn % 2 == 0 ? Sampling::bilinear : Sampling::bicubic;
      const test::Scene scene = test::waves(20, static_cast<float>(turn));
      const auto frames = test::film_all(gpu, project, scene, PixelFormat::nv12);
      const std::uint64_t ticket = fill(ring, face, pixels, on_gpu.queue(), [&](const CubeSurfaces& faces) {
        on_gpu.stitch(project, sampling, 0, frames, faces);
      });
      const Texture* cube = ring.show(ticket);
      QVERIFY(cube != nullptr);

      const Image expected = Image::allocate(cpu, {{3 * face, 2 * face}, pixels});
      on_cpu.stitch(project, cube_output(face, sampling), 0,
                    test::film_all(cpu, project, scene, PixelFormat::nv12), expected);
      on_cpu.queue().wait();
      const Image faces = read_back(*cube);
      for (const double error : face_errors(faces, expected)) QCOMPARE_LT(error, 3.5);
      for (const double error : face_errors(faces, cube_of(scene, face))) QCOMPARE_LT(error, 6);
    }
    ring.close();
  }

  void the_ring_refuses_what_the_gpu_cannot_hold_and_carries_on() {
    const auto gpu = Device::open(DeviceChoice::automatic);
    if (!SharedTexture::is_possible(*gpu)) QSKIP("OpenGL does not run on a CUDA device here");
    const auto queue = gpu->make_queue();
    CubeRing ring(*gpu, [] {});
    const auto fill_with = [&](int face) {
      return fill(ring, face, PixelFormat::rgba, *queue, [](const CubeSurfaces&) {});
    };
    QCOMPARE(fill_with(1 << 20), 0U);
    const std::uint64_t earlier = fill_with(64);
    QVERIFY(ring.show(fill_with(64)) != nullptr);
    QVERIFY(earlier != 0 && ring.show(earlier) == nullptr);
    ring.close();
    QCOMPARE(fill_with(64), 0U);
  }

 private:
  static void add_views() {
    QTest::addColumn<ViewMode>("mode");
    for (const auto& [name, mode] : test::kStitchedViews) QTest::newRow(name) << mode;
  }

  test::OffscreenContext context_;
};

QTEST_MAIN(RenderTest)
#include "render_test.moc"

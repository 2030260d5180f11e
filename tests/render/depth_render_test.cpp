#include <QOpenGLFramebufferObject>
#include <future>
#include <glm/glm.hpp>
#include <random>

#include "compute/stereo/depth_colours.h"
#include "render/depth/depth_presenter.h"
#include "render/opengl.h"
#include "tests/render/context.h"
#include "tests/support/devices.h"

using namespace seamline;
using kernels::DepthShape;
using kernels::kNoDistance;

namespace {

constexpr Size kScreen{600, 300};
constexpr Size kMap{64, 32};

using Rgba = std::array<std::uint8_t, 4>;

template <class Pixel>
Image painted(const std::shared_ptr<Device>& device, Size size, PixelFormat format, const Pixel& pixel) {
  std::vector<decltype(pixel(0, 0))> values;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) values.push_back(pixel(x, y));
  }
  Image image = Image::allocate(device, {size, format});
  const auto queue = device->make_queue();
  queue->copy(ImageView::packed(image.format(), reinterpret_cast<std::uint8_t*>(values.data())),
              image.view());
  queue->wait();
  return image;
}

QByteArray bytes_of(Device& device, const Image& image) {
  QByteArray bytes(static_cast<qsizetype>(image.format().packed_bytes()), 0);
  const auto queue = device.make_queue();
  queue->copy(image.view(), ImageView::packed(image.format(), reinterpret_cast<std::uint8_t*>(bytes.data())));
  queue->wait();
  return bytes;
}

QByteArray read_back(const Texture& texture) {
  const ImageFormat format{texture.size(), texture.pixels()};
  QByteArray bytes(static_cast<qsizetype>(format.packed_bytes()), 0);
  QOpenGLFramebufferObject reader(1, 1);
  reader.bind();
  gl().glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.id(), 0);
  gl().glPixelStorei(GL_PACK_ALIGNMENT, 1);
  gl().glReadPixels(0, 0, format.size.width, format.size.height,
                    format.pixels == PixelFormat::rgba ? GL_RGBA : GL_RED,
                    format.pixels == PixelFormat::grayf32 ? GL_FLOAT : GL_UNSIGNED_BYTE, bytes.data());
  gl().glPixelStorei(GL_PACK_ALIGNMENT, 4);
  return bytes;
}

/// Disparity is the column's number, and the top eight rows are invalid: the first four for low confidence.
DepthMap ramp(const std::shared_ptr<Device>& device) {
  const auto invalid_or = [](int y, float value) { return y < 8 ? kNoDistance : value; };
  return {.left = painted(device, kMap, PixelFormat::rgba,
                          [](int, int) {
                            return Rgba{200, 200, 200, 255};
                          }),
          .right = painted(device, kMap, PixelFormat::rgba,
                           [](int x, int) {
                             return x < 16 ? Rgba{10, 90, 30, 255} : Rgba{10, 20, 250, 255};
                           }),
          .disparity = painted(device, kMap, PixelFormat::grayf32,
                               [&](int x, int y) { return invalid_or(y, static_cast<float>(x)); }),
          .distance = painted(device, kMap, PixelFormat::grayf32,
                              [&](int x, int y) { return invalid_or(y, 120 / static_cast<float>(x)); }),
          .confidence = painted(device, kMap, PixelFormat::gray8,
                                [](int, int y) { return std::uint8_t(y < 4 ? 3 : 77); }),
          .disparity_scale = {DepthQuantity::disparity, 10, 50},
          .distance_scale = {DepthQuantity::distance, 6, 2},
          .pair = CameraPair()};
}

/// A presenter with a map that came the way the studio's do.
class Screen {
 public:
  explicit Screen(const std::shared_ptr<Device>& device) : textures(device, [] {}) {
    camera.set_size({kScreen.width, kScreen.height});
  }

  /// Sends on a worker while this thread serves. Returns the ticket.
  std::uint64_t show(DepthMap map, DepthSender& sender) {
    auto sent = std::async(std::launch::async, [&] { return sender.send(map, {}); });
    while (sent.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) textures.serve();
    const std::uint64_t ticket = sent.get();
    textures.take(map, ticket);
    camera.follow(map);
    return ticket;
  }
  std::uint64_t show(const DepthMap& map) { return show(map, *textures.sender()); }

  QImage draw(DepthMode mode, DepthLook look = {}) {
    QOpenGLFramebufferObject target(kScreen.width, kScreen.height);
    target.bind();
    camera.set_mode(mode);
    look.background = Qt::blue;
    presenter.draw(camera, 1, textures, look);
    return target.toImage();
  }

  [[nodiscard]] QPoint point_of(int x, int y, int pane = 0) const {
    const glm::dvec2 point = camera.panes().at(pane).origin +
                             camera.picture().at({(x + 0.5) / kMap.width, (y + 0.5) / kMap.height});
    return {static_cast<int>(point.x), static_cast<int>(point.y)};
  }

  DepthPresenter presenter;
  DepthTextures textures;
  DepthCamera camera;
};

int gap(const QColor& a, const QColor& b) {
  return std::max(
      {std::abs(a.red() - b.red()), std::abs(a.green() - b.green()), std::abs(a.blue() - b.blue())});
}

QColor colour_at(double place) {
  const Rgba& colour = depth_colours().at(std::lround(255 * std::clamp(place, 0.0, 1.0)));
  return {colour[0], colour[1], colour[2]};
}

}  // namespace

class DepthRenderTest : public QObject {
  Q_OBJECT

 private slots:
  void initTestCase() { QVERIFY(context_.make_current()); }

  void textures_hold_every_layer_exactly_data() { test::add_device_rows(); }
  void textures_hold_every_layer_exactly() {
    FETCH_DEVICE(device);
    Screen screen(device);
    const bool shared = SharedTexture::is_possible(*device);
    qInfo(shared ? "through interop" : "by upload");
    DepthSender uploader(device, nullptr);
    // Round the ring more than once, through changes of size and of layers, and with an upload in between.
    for (int turn = 0; turn < 14; ++turn) {
      std::mt19937 random(turn);
      const Size size = turn < 5 ? Size{331, 97} : Size{130, 203};
      const auto byte = [&](int, int) { return static_cast<std::uint8_t>(random()); };
      const auto word = [&](int, int) { return static_cast<std::uint32_t>(random()); };
      const auto real = [&](int x, int) {
        return x % 7 == 0 ? kNoDistance : static_cast<float>(random()) / 1e7F - 50;
      };
      DepthMap map{.left = painted(device, size, PixelFormat::rgba, word),
                   .distance = painted(device, size, PixelFormat::grayf32, real),
                   .confidence = painted(device, size, PixelFormat::gray8, byte)};
      if (turn < 9) {
        map.right = painted(device, size, PixelFormat::rgba, word);
        map.disparity = painted(device, size, PixelFormat::grayf32, real);
      }
      const bool uploaded = turn == 7;
      QCOMPARE(screen.show(map, uploaded ? uploader : *screen.textures.sender()) != 0, shared && !uploaded);
      for (int layer = 0;
           const Image& image : {map.left, map.right, map.disparity, map.distance, map.confidence}) {
        const Texture* texture = screen.textures.texture(static_cast<DepthLayer>(layer++));
        QCOMPARE(texture != nullptr, static_cast<bool>(image));
        if (texture != nullptr) QVERIFY(read_back(*texture) == bytes_of(*device, image));
      }
    }
  }

  void flat_modes_show_their_colours_data() { test::add_device_rows(); }
  void flat_modes_show_their_colours() {
    FETCH_DEVICE(device);
    Screen screen(device);
    screen.show(ramp(device));
    const QImage disparity = screen.draw(DepthMode::disparity);
    const QImage distance = screen.draw(DepthMode::distance);
    for (int x = 1; x < kMap.width; ++x) {
      QCOMPARE_LE(gap(disparity.pixel(screen.point_of(x, 20)), colour_at((x - 10) / 40.0)), 4);
      // 6 m is the column 20, and 2 m the column 60.
      QCOMPARE_LE(gap(distance.pixel(screen.point_of(x, 20)), colour_at((x - 20) / 40.0)), 4);
      QCOMPARE(distance.pixelColor(screen.point_of(x, 6)), QColor(Qt::black));
    }
    QCOMPARE(distance.pixelColor(0, 0), QColor(Qt::blue));
    QCOMPARE_LE(gap(screen.draw(DepthMode::distance, {.picture_share = 0.25}).pixel(screen.point_of(9, 6)),
                    {50, 50, 50}),
                1);
    QCOMPARE(screen.draw(DepthMode::confidence).pixelColor(screen.point_of(9, 20)), QColor(77, 77, 77));

    const QImage invalid = screen.draw(DepthMode::invalid, {.least_confidence = 0.05});
    QCOMPARE(invalid.pixelColor(screen.point_of(9, 2)), kUnsureColour);
    QCOMPARE(invalid.pixelColor(screen.point_of(9, 6)), kRejectedColour);
    QCOMPARE(invalid.pixelColor(screen.point_of(9, 20)).saturation(), 0);

    // The right picture moves by the middle disparity, 30, which brings its green edge to the column 46.
    const QImage anaglyph = screen.draw(DepthMode::anaglyph);
    QCOMPARE_LE(gap(anaglyph.pixel(screen.point_of(44, 20)), {200, 90, 30}), 1);
    QCOMPARE_LE(gap(anaglyph.pixel(screen.point_of(47, 20)), {200, 20, 250}), 1);
  }

  void row_lines_cross_both_pictures_at_one_height() {
    const auto device = Device::open(DeviceChoice::cpu);
    Screen screen(device);
    screen.show(ramp(device));
    const QImage pair = screen.draw(DepthMode::pair);
    int lines = 0;
    for (int y = screen.point_of(0, 0).y(); y < screen.point_of(0, kMap.height - 1).y(); ++y) {
      const bool line = pair.pixelColor(screen.point_of(40, 0).x(), y) != QColor(200, 200, 200);
      QCOMPARE(pair.pixelColor(screen.point_of(40, 0, 1).x(), y) != QColor(10, 20, 250), line);
      lines += static_cast<int>(line);
    }
    QVERIFY(lines >= 4 && lines <= 6);
  }

  void the_cloud_puts_a_point_where_the_map_does_data() { test::add_device_rows(); }
  void the_cloud_puts_a_point_where_the_map_does() {
    FETCH_DEVICE(device);
    for (const DepthShape shape : {DepthShape::pinhole, DepthShape::equal_angle, DepthShape::sphere}) {
      Screen screen(device);
      DepthMap map = ramp(device);
      map.view = {.shape = shape, .centre = {30, 14}, .focal = {44, 40}};
      map.distance = painted(device, kMap, PixelFormat::grayf32,
                             [](int x, int y) { return x == 45 && y == 22 ? 3 : kNoDistance; });
      screen.show(map);
      screen.camera.set_mode(DepthMode::cloud);
      screen.camera.drag({}, {-40, 15}, false);
      const QImage cloud = screen.draw(DepthMode::cloud, {.picture_share = 1});

      const auto [x, y, z] = map.view.point(45, 22, 3);
      const DepthCamera::Eye eye = screen.camera.eye();
      const glm::dvec3 seen = (glm::dvec3(x, y, z) - eye.position) * eye.rotation;
      const glm::dvec2 point = screen.camera.size() / 2.0 + eye.focal * glm::dvec2(seen) / seen.z;
      QCOMPARE(cloud.pixelColor(static_cast<int>(point.x), static_cast<int>(point.y)), QColor(200, 200, 200));
      QCOMPARE_LT(glm::distance(screen.presenter.cloud_at(screen.camera, point).value(), glm::dvec3(x, y, z)),
                  0.06);
      QVERIFY(!screen.presenter.cloud_at(screen.camera, point + 20.0));
    }
  }

 private:
  test::OffscreenContext context_;
};

QTEST_MAIN(DepthRenderTest)
#include "depth_render_test.moc"

// The real window, driven through its widgets.
#pragma once

#include <QMouseEvent>
#include <QOpenGLContext>
#include <QOpenGLFunctions>

#include "app/document/document.h"
#include "tests/bench/studio_session.h"
#include "ui/depth_panel/depth_canvas.h"
#include "ui/depth_panel/depth_view.h"
#include "ui/widgets/value_slider.h"
#include "ui/window/editor.h"
#include "ui/window/main_window.h"

namespace seamline::bench {

using namespace std::chrono_literals;

class Studio {
 public:
  /// Returns once the first picture is drawn.
  Studio(const Device& device, const std::filesystem::path& project)
      : window_(device.is_cuda() ? DeviceChoice::cuda : DeviceChoice::cpu) {
    window_.files().take({QString::fromStdString(project.string())});
    window_.show();
    wait_until([&] { return window_.editor() != nullptr; }, "the editor");
    QObject::connect(&viewport(), &Viewport::picture_drawn,
                     [this](const Project* drawn, bool settled) { note_drawn(viewport(), drawn, settled); });
    wait_until([&] { return current_; }, "the first picture");
  }

  [[nodiscard]] MainWindow& window() { return window_; }
  [[nodiscard]] Viewport& viewport() { return window_.editor()->viewport(); }
  [[nodiscard]] Preview& preview() { return window_.editor()->preview(); }

  /// The picture on the screen, at its best.
  [[nodiscard]] QImage settle() {
    wait_until([&] { return settled_; }, "a settled picture");
    require(preview().problem().isEmpty(), preview().problem().toStdString());
    return viewport().grabFramebuffer();
  }

  /// The median time from a movement of the Yaw slider to the end of the drawing that shows it.
  double edit_ms() {
    window_.editor()->show_panel("Camera");
    auto* slider = window_.findChild<QWidget*>("Camera panel")->findChild<ValueSlider*>("Yaw");
    const QImage before = settle();
    const double ms = drag_ms(slider);
    require(settle() != before, "the slider changed nothing");
    settled_ = false;
    window_.document().undo();
    require(settle() == before, "undo did not bring the picture back");
    return ms;
  }

  /// Shows depth, and returns a rig's or a pair's median time from a movement of the Confidence slider to the
  /// end of the drawing that shows it, and the rate at which it plays.
  std::array<Figure, 2> depth_figures(const std::string& name, std::optional<CameraPair> pair) {
    auto* canvas = window_.findChild<DepthCanvas*>();
    const DepthPicture& picture = window_.findChild<DepthView*>()->depth().picture();
    const QObject listener;
    Size size;
    QObject::connect(canvas, &DepthCanvas::picture_drawn, &listener, [&] {
      note_drawn(*canvas, picture.project.get(), picture.settled);
      size = picture.map.size();
    });
    const auto settled_share = [&] {
      wait_until([&] { return picture.settled && picture.project == window_.document().snapshot(); },
                 "depth");
      require(picture.failure.empty(), picture.failure);
      return picture.map.valid_fraction;
    };
    const auto note = [&] { return fmt::format("a map of {}x{}", size.width, size.height); };
    window_.document().edit({}, [&](Project& project) { project.depth = {.pair = pair}; });
    window_.findChild<QAction*>("Depth")->setChecked(true);
    const double share = settled_share();
    const double ms =
        drag_ms(window_.findChild<QWidget*>("Depth panel")->findChild<ValueSlider*>("Confidence"));
    const Figure edit{name + ", a slider moved", ms, "ms", at_most(100), note()};
    require(settled_share() < share, "a higher confidence dropped no pixel");
    const double rate = play_rate();
    const Figure play{name + ", playing", rate, "frames/s", at_least(15), note()};
    return {edit, play};
  }

  /// Counts the different frames that are drawn.
  double play_rate() {
    preview().play();
    wait(1500ms);
    frames_drawn_ = 0;
    const double ms = time_ms([] { wait(4s); });
    const int frames = frames_drawn_;
    settled_ = false;
    preview().pause();
    return 1000 * frames / ms;
  }

  /// Counts the pictures that are drawn while the playhead is dragged back over the whole timeline.
  double scrub_rate() {
    constexpr std::chrono::duration<double> kLength = 2s;
    frames_drawn_ = 0;
    const auto began = std::chrono::steady_clock::now();
    for (double part = 0; part < 1; part = (std::chrono::steady_clock::now() - began) / kLength) {
      preview().seek(std::lround((1 - part) * static_cast<double>(preview().timeline().frame_count)));
      wait(8ms);
    }
    return frames_drawn_ / kLength.count();
  }

  /// The median time from a jump of the playhead to the end of drawing that frame at its best.
  double seek_ms() {
    constexpr std::array kParts{0.93, 0.21, 0.68, 0.07, 0.44};
    std::vector<double> times;
    for (const double part : kParts) {
      const std::int64_t frame = std::lround(part * static_cast<double>(preview().timeline().frame_count));
      settled_ = false;
      times.push_back(time_ms([&] {
        preview().seek(frame);
        wait_until([&] { return settled_ && drawn_frame_ == frame; }, "the frame sought");
      }));
    }
    return median(times);
  }

  [[nodiscard]] std::string view_size() {
    const QSize size = viewport().size() * viewport().devicePixelRatioF();
    return fmt::format("a view of {}x{}", size.width(), size.height());
  }

 private:
  void note_drawn(const QOpenGLWidget& view, const Project* drawn, bool settled) {
    view.context()->functions()->glFinish();
    drawn_at_ = std::chrono::steady_clock::now();
    current_ = drawn == &window_.document().project() && !drawn->cameras.empty();
    settled_ = current_ && settled;
    if (std::exchange(drawn_frame_, preview().frame()) != preview().frame()) ++frames_drawn_;
  }

  double drag_ms(ValueSlider* slider) {
    const auto send = [&](QEvent::Type type, int x) {
      const QPointF point(slider->width() * 0.4 + x, slider->height() / 2.0);
      QMouseEvent event(type, point, slider->mapToGlobal(point), Qt::LeftButton, Qt::LeftButton, {});
      QCoreApplication::sendEvent(slider, &event);
    };
    send(QEvent::MouseButtonPress, -20);
    std::vector<double> times;
    for (int x = -19; x <= 20; ++x) {
      // As often as a mouse reports.
      wait(8ms);
      current_ = settled_ = false;
      const auto moved_at = std::chrono::steady_clock::now();
      send(QEvent::MouseMove, x);
      wait_until([&] { return current_; }, "the edited picture");
      times.push_back(std::chrono::duration<double, std::milli>(drawn_at_ - moved_at).count());
    }
    send(QEvent::MouseButtonRelease, 20);
    return median(times);
  }

  bool current_ = false;
  bool settled_ = false;
  std::chrono::steady_clock::time_point drawn_at_;
  std::int64_t drawn_frame_ = 0;
  int frames_drawn_ = 0;
  MainWindow window_;
};

}  // namespace seamline::bench

// Six RTSP cameras on loopback, previewed in the real window.
#include <QAction>
#include <QOpenGLContext>
#include <QOpenGLFunctions>

#include "app/document/live_session.h"
#include "app/document/paths.h"
#include "compute/media/live/live_source.h"
#include "compute/project/project_file.h"
#include "tests/bench/hevc_rig.h"
#include "tests/bench/studio_session.h"
#include "tests/support/scratch.h"
#include "tests/support/servers.h"
#include "ui/window/editor.h"
#include "ui/window/main_window.h"

namespace seamline::bench {
namespace {

using namespace std::chrono_literals;

constexpr int kRate = 30;
constexpr std::chrono::seconds kWatched{20};

/// Counts, for each source, the different pictures that reach the screen.
class Tally : public QObject {
 public:
  explicit Tally(Editor& editor) {
    connect(&editor.preview(), &Preview::picture_ready, this, [this](const Picture& picture) {
      undrawn += std::exchange(waiting_, true) ? 1 : 0;
      ready_.clear();
      for (const Image& frame : picture.frames) ready_.push_back(frame.serial());
    });
    connect(&editor.viewport(), &Viewport::picture_drawn, this, [this, &editor] {
      editor.viewport().context()->functions()->glFinish();
      waiting_ = false;
      seen.resize(ready_.size());
      for (std::size_t i = 0; i < ready_.size(); ++i) seen[i].insert(ready_[i]);
    });
  }

  std::vector<std::set<std::uint64_t>> seen;
  int undrawn = 0;  ///< Pictures that the next replaced before they were drawn.

 private:
  std::vector<std::uint64_t> ready_;
  bool waiting_ = false;
};

std::int64_t lost_by_inputs(const LiveSession& live) {
  std::int64_t lost = 0;
  for (const InputState& input : live.rig()->states()) lost += input.dropped + input.late;
  return lost;
}

void run(const std::shared_ptr<Device>& device) {
  if (!has_display()) return;
  if (test::mediamtx_program().isEmpty() || !test::has_program("ffmpeg"))
    return fmt::print(
        "  skipped: it needs ffmpeg, and MediaMTX on the search path or in SEAMLINE_MEDIAMTX\n");
  const bool gpu = device->is_cuda();
  const int shrink = gpu ? 2 : 8;
  const test::Scratch folder;
  const Session session(folder.path());
  Project project = film_rig(folder.path(), 60 * kRate, Codec::h264, shrink);
  const test::MediaServer server;
  std::vector<std::unique_ptr<test::Sender>> senders;
  for (Source& source : project.sources) {
    const QString name = QString::number(senders.size());
    senders.push_back(
        std::make_unique<test::Sender>(server.rtsp(name), test::looped(to_text(source.files.front()))));
    require(test::eventually([&] { return server.has_published(name); }), "a camera did not start");
    source = live_source(server.rtsp(name).toStdString());
  }
  save_project(project, folder / "live.seamline");

  MainWindow window(gpu ? DeviceChoice::cuda : DeviceChoice::cpu);
  window.files().take({to_text(folder / "live.seamline")});
  window.show();
  wait_until([&] { return window.editor() != nullptr && window.editor()->preview().is_live(); },
             "the project");
  const LiveSession& live = window.document().live();
  Preview& preview = window.editor()->preview();
  const double connect_ms = time_ms([&] { window.findChild<QAction*>("Connect")->trigger(); });
  const double first_ms = time_ms([&] {
    wait_until(
        [&] {
          return preview.shown_frames().size() == senders.size() &&
                 std::ranges::all_of(preview.shown_frames(),
                                     [](const Image& frame) { return static_cast<bool>(frame); });
        },
        "a picture from every camera");
  });
  wait(3s);

  const Tally tally(*window.editor());
  std::int64_t by_preview = -preview.dropped_frames();
  std::int64_t by_inputs = -lost_by_inputs(live);
  const double seconds = time_ms([] { wait(kWatched); }) / 1000;
  by_preview += preview.dropped_frames();
  by_inputs += lost_by_inputs(live);
  const int undrawn = tally.undrawn;
  const auto fewest = std::ranges::min(tally.seen, {}, &std::set<std::uint64_t>::size).size();

  Viewport& viewport = window.editor()->viewport();
  check_view(viewport.grabFramebuffer(), viewport, test::waves(kHevcCycles / static_cast<float>(shrink)),
             gpu ? 30 : 20);
  require(preview.problem().isEmpty(), preview.problem().toStdString());
  require(!gpu || preview.uses_interop(), "OpenGL does not run on the CUDA device");
  const Size size = project.cameras.front().size;
  const std::string name = fmt::format("Six live {}x{} streams", size.width, size.height);
  report({name + ", Connect holds the window", connect_ms, "ms", at_most(50)});
  report({name + ", to a picture from all", first_ms / 1000, "s"});
  report({name + ", dropped", static_cast<double>(by_inputs + by_preview + undrawn), "frames",
          gpu ? at_most(0) : Goal(),
          fmt::format("in {:.0f} s: {} by the inputs, {} by the stitch, {} by the window", seconds, by_inputs,
                      by_preview, undrawn)});
  report({name + ", slowest camera drawn", static_cast<double>(fewest) / seconds, "frames/s",
          gpu ? at_least(kRate - 0.1) : Goal(),
          fmt::format("of {}; {} at {:.1f} Mbit/s each", kRate, live.input(0).decoder.name,
                      live.input(0).kilobits_per_second / 1000)});
}

const Group kGroup("live_studio", &run);

}  // namespace
}  // namespace seamline::bench

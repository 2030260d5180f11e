#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <thread>

#include "compute/core/live.h"
#include "compute/media/outlet/outlet_status.h"

struct AVPacket;

namespace seamline {
namespace media {
struct EncodedTracks;
}

struct OutletOptions {
  Destination destination;
  bool overwrite = false;  ///< The first file may replace one of its name.
  bool make_folder = false;
  bool sound = true;
  std::optional<double> sphere_degrees;  ///< As in WriterOptions.
  double sphere_rise = 0;
  /// These come on any thread, and never once the outlet is gone.
  std::function<void(const std::string&)> on_note;
  std::function<void()> on_change;
};

/// One destination of a LiveEncoder's packets, with a thread and a bounded queue of its own, so that it holds
/// up nothing else. It connects again for ever, and always starts on a keyframe. Every call is for any
/// thread, and none waits or throws.
class Outlet {
 public:
  explicit Outlet(OutletOptions options);
  Outlet(const Outlet&) = delete;
  Outlet& operator=(const Outlet&) = delete;
  /// Closes it, and waits until closed().
  ~Outlet();

  /// It connects once it knows its tracks.
  void start(std::shared_ptr<const media::EncodedTracks> tracks);
  /// The stream's index is 0 for picture and 1 for sound.
  void send(const AVPacket& packet);
  /// True once for each connection that has nothing to start on.
  [[nodiscard]] bool take_keyframe_request();
  /// There will be no packets, for this reason.
  void refuse(const std::string& cause);

  /// It writes what it still has. A network address gets a second for that.
  void close();
  [[nodiscard]] bool closed() const;
  [[nodiscard]] OutletStatus status() const;

 private:
  struct State;
  std::shared_ptr<State> state_;  ///< The thread's too: a look-up of a host's name cannot be interrupted.
  std::thread thread_;
};

}  // namespace seamline

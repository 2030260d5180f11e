#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <thread>

#include "compute/live/input.h"
#include "compute/media/live/parcel_file.h"

namespace seamline {

/// Writes each camera's parcels to a file of its own, and a project that lines the files up. The disk has a
/// thread to itself, so a slow one loses parcels and holds up nothing. Any thread.
///
/// A camera that joins late, or comes back in a form that its file cannot hold, starts another project.
class CameraRecorder {
 public:
  /// The input that plays one of the project's sources.
  struct Seat {
    int input = 0;
    InputTiming timing;
  };

  /// Throws Error if the folder cannot be written or holds a recording.
  CameraRecorder(const std::filesystem::path& folder, std::function<void(const std::string&)> on_note);

  void follow(const Project& project, std::vector<Seat> seats);
  /// With times on the rig's clock.
  void offer(int input, const Parcel& parcel);
  /// Writes what is waiting, and closes the files. Returns the first project, or nothing if there is none.
  std::filesystem::path finish();

 private:
  struct Reel {
    std::unique_ptr<ParcelFile> file;
    double start_seconds = 0, end_seconds = 0;
  };
  struct Job {
    int input = 0;
    Parcel parcel;
  };

  void run(const std::stop_token& stop);
  void write(const Job& job);
  void start_reel(const Job& job);
  void save();
  [[nodiscard]] std::filesystem::path project_path(int number) const;

  const std::filesystem::path folder_;
  const std::function<void(const std::string&)> on_note_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  Project project_;
  std::vector<Seat> seats_;
  std::deque<Job> jobs_;
  std::int64_t waiting_bytes_ = 0;
  std::map<int, bool> needs_key_;  ///< By input.
  bool overflowed_ = false, closed_ = false;

  // The disk's thread alone touches these.
  std::map<int, Reel> reels_;  ///< By input.
  std::map<int, std::string> failures_;
  int project_number_ = 1;
  std::optional<double> project_start_seconds_;

  std::jthread thread_;
};

}  // namespace seamline

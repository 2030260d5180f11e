#include "compute/live/camera_recorder.h"

#include <algorithm>

#include "compute/core/error.h"
#include "compute/media/live/parcel_decoder.h"
#include "compute/project/project_file.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kMostWaitingBytes = std::int64_t{256} << 20;

std::string numbered(std::string_view name, int number) {
  return number == 1 ? std::string(name) : fmt::format("{}-{}", name, number);
}

/// The user's colour overrides, over what a file of bare frames needs to be read at all.
FormatOverride merged(FormatOverride own, const FormatOverride& file) {
  own.size = file.size;
  own.rate = file.rate;
  own.stride_bytes = file.stride_bytes;
  own.header_bytes = 0;
  if (file.pixels) own.pixels = file.pixels;
  if (!own.matrix) own.matrix = file.matrix;
  if (!own.range) own.range = file.range;
  return own;
}

}  // namespace

CameraRecorder::CameraRecorder(const fs::path& folder, std::function<void(const std::string&)> on_note)
    : folder_(absolute(folder)), on_note_(std::move(on_note)) {
  std::error_code error;
  create_directories(folder_, error);
  if (error) throw_write_error(folder_, error.value());
  if (exists(project_path(1), error))
    throw Error("{} holds a recording already; choose another folder", folder_.string());
  static_cast<void>(AtomicFile(project_path(1), Overwrite::refuse));
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

fs::path CameraRecorder::project_path(int number) const {
  return folder_ / (numbered("cameras", number) + std::string(kProjectExtension));
}

void CameraRecorder::follow(const Project& project, std::vector<Seat> seats) {
  const std::scoped_lock lock(mutex_);
  project_ = project;
  seats_ = std::move(seats);
}

void CameraRecorder::offer(int input, const Parcel& parcel) {
  const std::scoped_lock lock(mutex_);
  bool& needs_key = needs_key_.try_emplace(input, true).first->second;
  if (waiting_bytes_ > kMostWaitingBytes) {
    needs_key = overflowed_ = true;
    return;
  }
  if (parcel.is_key && !parcel.is_sound) needs_key = false;
  if (needs_key || closed_) return;
  jobs_.push_back({input, parcel});
  waiting_bytes_ += parcel.bytes;
  changed_.notify_all();
}

fs::path CameraRecorder::finish() {
  std::unique_lock lock(mutex_);
  closed_ = true;
  std::jthread thread = std::move(thread_);
  lock.unlock();
  thread = {};
  std::error_code error;
  return exists(project_path(1), error) ? project_path(1) : fs::path();
}

void CameraRecorder::run(const std::stop_token& stop) {
  const auto attempt = [&](int input, const auto& work) {
    try {
      work();
    } catch (const std::exception& error) {
      if (failures_.emplace(input, error.what()).second)
        on_note_(fmt::format("a camera's recording has ended: {}", error.what()));
    }
  };
  bool warned = false;
  for (std::unique_lock lock(mutex_); changed_.wait(lock, stop, [&] { return !jobs_.empty(); });
       lock.lock()) {
    const Job job = std::move(jobs_.front());
    jobs_.pop_front();
    waiting_bytes_ -= job.parcel.bytes;
    const bool warn = overflowed_ && !std::exchange(warned, true);
    lock.unlock();
    if (warn)
      on_note_(
          fmt::format("the disk of {} is too slow, so the cameras' recordings have gaps", folder_.string()));
    if (!failures_.contains(job.input)) attempt(job.input, [&] { write(job); });
  }
  for (const auto& entry : reels_) attempt(entry.first, [&] { entry.second.file->finish(); });
  attempt(0, [&] { save(); });
}

void CameraRecorder::write(const Job& job) {
  const Parcel& parcel = job.parcel;
  auto reel = reels_.find(job.input);
  if (!parcel.is_sound && (reel == reels_.end() || !reel->second.file->suits(parcel))) {
    if (!parcel.is_key) return;
    start_reel(job);
    reel = reels_.find(job.input);
  }
  if (reel == reels_.end()) return;
  reel->second.file->write(parcel);
  reel->second.end_seconds = parcel.show_seconds;
}

void CameraRecorder::start_reel(const Job& job) {
  std::unique_lock lock(mutex_);
  const auto seat = std::ranges::find(seats_, job.input, &Seat::input);
  if (seat == seats_.end()) return;
  const std::string name = fmt::format("camera{}", seat - seats_.begin());
  lock.unlock();

  const double now = job.parcel.show_seconds;
  if (reels_.contains(job.input) || now > project_start_seconds_.value_or(now) + kKeyframeSeconds) {
    save();
    ++project_number_;
    project_start_seconds_.reset();
  }
  project_start_seconds_ = project_start_seconds_.value_or(now);
  const auto taken = [&](const std::string& stem) {
    return exists(folder_ / (stem + ".mkv")) || exists(folder_ / (stem + ".raw"));
  };
  int part = 1;
  while (taken(numbered(name, part))) ++part;
  Reel reel{ParcelFile::create(folder_ / numbered(name, part), job.parcel), now, now};
  std::swap(reels_[job.input], reel);
  save();
  if (reel.file) reel.file->finish();
}

void CameraRecorder::save() {
  std::unique_lock lock(mutex_);
  Project project = project_;
  const std::vector<Seat> seats = seats_;
  lock.unlock();

  // Time zero is the first instant that every file holds.
  std::optional<double> zero;
  for (const Seat& seat : seats) {
    if (const auto reel = reels_.find(seat.input); reel != reels_.end()) {
      const double first = reel->second.start_seconds + seat.timing.lag_seconds;
      zero = std::max(zero.value_or(first), first);
    }
  }
  if (!zero) return;
  const auto place_in_files = [&](const InputTiming& timing) {
    return timing.loop.place_of(Rational::from_seconds(*zero - timing.lag_seconds));
  };
  for (int i = 0; i < std::ssize(project.sources); ++i) {
    Source& source = project.sources[i];
    const auto reel = reels_.find(seats[i].input);
    const double arrival = *zero - seats[i].timing.lag_seconds;
    // A camera that went silent before this project began would leave it no length.
    bool present = reel != reels_.end() && reel->second.end_seconds > arrival - kKeyframeSeconds / 4;
    if (!source.has_address()) {
      source.offset_seconds = source.offset_seconds + place_in_files(seats[i].timing);
      present = true;
    } else if (reel == reels_.end()) {
      source = {.files = {folder_ / fmt::format("camera{}-absent.mkv", i)}};
    } else {
      const Source file = reel->second.file->source();
      source = {.files = file.files,
                .offset_seconds = Rational::from_seconds(arrival - reel->second.start_seconds),
                .format = merged(source.format, file.format)};
    }
    source.live.reset();
    for (Camera& camera : project.cameras) camera.enabled = camera.enabled && (present || camera.source != i);
  }
  if (project.sound.choice == SoundChoice::file && seats.size() > project.sources.size()) {
    project.sound.offset_seconds =
        project.sound.offset_seconds + place_in_files(seats.back().timing) - project.live.sound_delay_seconds;
  }
  project.live = {};
  project.marks = {};
  save_project(project, project_path(project_number_));
}

}  // namespace seamline

#include "app/preview/depth/depth_preview.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "app/preview/preview.h"
#include "compute/core/clock.h"
#include "compute/core/error.h"
#include "compute/jobs/depth/depth_meter.h"

namespace seamline {
namespace {

/// Longer than the gaps in a drag, so that refining seldom delays an edit.
constexpr std::chrono::milliseconds kRestBeforeRefining{300};

struct Limits {
  std::int64_t first_pixels, most_pixels;  ///< A map cannot be stopped, so even the finest is bounded.
  double budget_seconds;
};

Limits limits_of(const Device& device) {
  return device.is_cuda() ? Limits{2'200'000, 8'400'000, 0.014} : Limits{130'000, 2'200'000, 0.036};
}

bool same_frames(const Project& a, const Project& b) {
  return a.sources == b.sources && std::ranges::equal(a.cameras, b.cameras, [](auto& one, auto& other) {
           return one.source == other.source && one.enabled == other.enabled;
         });
}

}  // namespace

DepthPreview::DepthPreview(Preview& preview, QObject* parent)
    : QObject(parent),
      preview_(preview),
      pace_(limits_of(*preview.device()).first_pixels, limits_of(*preview.device()).most_pixels),
      queue_(preview.device()->make_queue()) {
  worker_.setMaxThreadCount(1);
  rest_.setSingleShot(true);
  rest_.setInterval(kRestBeforeRefining);
  connect(&rest_, &QTimer::timeout, this, [this] { follow(true); });
  connect(&preview, &Preview::picture_ready, this, [this](const Picture& shown) {
    frames_project_ = shown.project;
    frames_time_ = shown.time;
    frames_health_ = shown.health;
    frames_settled_ = shown.settled;
    follow();
  });
  connect(&preview, &Preview::rewound, this, [this] {
    frames_project_.reset();
    forget_ = true;
  });
  for (const auto signal : {&Preview::project_changed, &Preview::transport_changed, &Preview::live_changed})
    connect(&preview, signal, this, [this] { follow(); });
}

DepthPreview::~DepthPreview() {
  stop_.request_stop();
  worker_.waitForDone();
}

void DepthPreview::start(Sender sender) {
  stop();
  sender_ = std::move(sender);
  preview_.set_request({.pixels_per_radian = 1});
  follow();
}

void DepthPreview::stop() {
  if (!std::exchange(sender_, nullptr)) return;
  std::exchange(stop_, {}).request_stop();
  worker_.start([this] { meter_.reset(); });
  rest_.stop();
  busy_ = false;
  begun_ = {};
  picture_ = {};
  emit changed();
}

void DepthPreview::refit() {
  forget_ = true;
  follow();
}

bool DepthPreview::moving() const {
  return preview_.playing() || (preview_.is_live() && !frames_settled_);
}

void DepthPreview::follow(bool refine) {
  const std::shared_ptr<const Project>& project = preview_.project();
  if (!sender_ || busy_ || !project || !frames_project_ || !same_frames(*project, *frames_project_)) return;
  std::vector<Image> frames = preview_.shown_frames();
  // A silent camera's last picture would be matched with the others' new ones.
  for (std::size_t i = 0; i < std::min(frames.size(), frames_health_.size()); ++i) {
    if (frames_health_[i] == 0) frames[i] = {};
  }
  Subject subject{project, frames_time_};
  for (const Image& frame : frames) subject.frames.emplace_back(frame.serial(), frame.format());
  const bool draft = subject != begun_ || forget_;
  if (!draft && (picture_.settled || moving())) return;
  if (!draft && !refine) {
    if (!rest_.isActive()) rest_.start();
    return;
  }
  rest_.stop();
  begun_ = std::move(subject);
  busy_ = true;

  const std::int64_t most = limits_of(*preview_.device()).most_pixels;
  const DepthRequest request{.pictures = true, .most_pixels = draft ? pace_.most_pixels() : most};
  worker_.start([=, this, picture = DepthPicture{project, frames_time_}, device = preview_.device(),
                 forget = std::exchange(forget_, false), send = sender_, stop = stop_.get_token()]() mutable {
    if (stop.stop_requested()) return;
    try {
      const auto began = std::chrono::steady_clock::now();
      if (!meter_) meter_ = std::make_unique<DepthMeter>(device);
      if (forget) meter_->forget();
      picture.map = meter_->measure(*picture.project, picture.time, frames, request);
      picture.seconds = seconds_since(began);
      picture.settled = request.most_pixels == most || picture.map.scale >= 1;
      picture.ticket = send(picture.map, stop);
    } catch (const std::exception& error) {
      picture = {picture.project, picture.time, {}, error.what(), 0, true};
    }
    const auto deliver = [=, this] {
      if (!stop.stop_requested()) take(picture, draft);
    };
    QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
  });
}

void DepthPreview::take(DepthPicture picture, bool draft) {
  // The first map of a size pays for its plan, which says nothing of the pace.
  if (draft && picture.map.distance && picture.map.size() == picture_.map.size()) {
    pace_.record(std::int64_t{picture.map.size().width} * picture.map.size().height, picture.seconds,
                 limits_of(*preview_.device()).budget_seconds);
  }
  picture_ = std::move(picture);
  busy_ = false;
  follow();  // so that the next map overlaps the showing of this one
  emit changed();
}

DepthSample DepthPreview::sample(int x, int y) const {
  const DepthMap& map = picture_.map;
  const auto read = [&]<class T>(const Image& image, T value) {
    if (image) queue_->copy(image.view().row(0, y) + x * sizeof(T), &value, sizeof(T));
    queue_->wait();
    return value;
  };
  DepthSample sample{.distance = read(map.distance, kernels::kNoDistance),
                     .confidence = read(map.confidence, std::uint8_t{}) / 255.0};
  if (const float disparity = read(map.disparity, kernels::kNoDistance); std::isfinite(disparity))
    sample.disparity = static_cast<float>(disparity / map.scale);
  return sample;
}

}  // namespace seamline

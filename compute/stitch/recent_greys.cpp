#include "compute/stitch/recent_greys.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace seamline {

double matching_pitch(const Project& project) {
  constexpr double kUsual = 0.14 * kernels::kPi / 180;
  const double pixel = 1 / std::ranges::min(project.cameras, {}, [](const Camera& camera) {
                             return camera.lens.focal_pixels;
                           }).lens.focal_pixels;
  return std::clamp(kUsual, 0.7 * pixel, 5 * pixel);
}

void RecentGreys::add(Queue& queue, const Project& project, Rational time, std::span<const Image> frames,
                      std::span<SampledSource> sources) {
  if (project.sources != sources_) {
    sources_ = project.sources;
    clear();
  }
  for (; count_ > 0 && frames_[0].time > time; --count_) std::ranges::rotate(frames_, frames_.begin() + 1);
  if (std::exchange(advanced_, false) || count_ == 0 || frames_[0].time != time) {
    std::ranges::rotate(frames_, frames_.end() - 1);
    count_ = std::min<int>(count_ + 1, frames_.size());
    frames_[0].time = time;
    frames_[0].serial = ++last_serial_;
  }

  Frame& frame = frames_[0];
  frame.copies.resize(frames.size());
  const double pitch = matching_pitch(project);
  for (int i = 0; i < std::ssize(frames); ++i) {
    Copy& copy = frame.copies[i];
    const auto camera = std::ranges::find_if(
        project.cameras, [&](const Camera& each) { return each.enabled && each.source == i; });
    if (camera == project.cameras.end() || !frames[i]) {
      copy.image_serial = 0;
      continue;
    }
    // Samples come to between 0.6 and 1.2 pitches apart.
    const double samples = pitch * camera->lens.focal_pixels * sources[i].density(0, camera->size).x;
    const int level = std::clamp(static_cast<int>(std::log2(1.2 * samples)), 0, sources[i].top_level());
    if (copy.image_serial == frames[i].serial() && copy.level == level) continue;

    const kernels::Planes planes = sources[i].planes(queue, 0, level, {1, 1});
    const PixelFormatInfo& info = describe(sources[i].format().pixels);
    const int row_bytes = planes.width * planes.sample_bytes;
    // A picture of one row or column is still read as two.
    copy.memory.reserve(*device_, static_cast<std::size_t>(row_bytes) * (planes.height + 2) + 2);
    queue.copy_rows(planes.data[0], planes.strides[0], copy.memory.data(), row_bytes, row_bytes,
                    planes.height);
    copy.picture = {
        copy.memory.data(),  row_bytes,    planes.width, planes.height,
        planes.sample_bytes, planes.scale, {},           std::ldexp(1.0F, -info.bits - info.shift)};
    copy.image_serial = frames[i].serial();
    copy.level = level;
    frame.serial = ++last_serial_;
  }
}

bool RecentGreys::holds(std::uint64_t serial) const {
  return std::ranges::count(std::span(frames_).first(count_), serial, &Frame::serial) > 0;
}

kernels::GreyPicture RecentGreys::picture(int age, const Camera& camera) const {
  const Copy& copy = frames_.at(age).copies.at(camera.source);
  if (copy.image_serial == 0) return {};
  kernels::GreyPicture picture = copy.picture;
  picture.scale = {picture.scale.x / static_cast<float>(camera.size.width),
                   picture.scale.y / static_cast<float>(camera.size.height)};
  picture.offset = picture.scale * 0.5F - kernels::Vec2<float>{0.5F, 0.5F};
  return picture;
}

}  // namespace seamline

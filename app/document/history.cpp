#include "app/document/history.h"

#include <algorithm>
#include <atomic>
#include <cassert>
#include <set>

#include "app/document/edits/parameters.h"

namespace seamline {
namespace {

std::size_t heap_bytes(const Camera& camera) {
  std::size_t bytes = 0;
  for (const PolygonMask& mask : camera.masks) bytes += sizeof(mask) + mask.points.size() * sizeof(Point);
  for (const BitmapMask& mask : camera.bitmaps) bytes += sizeof(mask) + mask.raster.stored_bytes();
  for (const Stroke& stroke : camera.strokes) bytes += sizeof(stroke) + stroke.points.size() * sizeof(Vector);
  return bytes;
}

/// Snapshots share their rasters, so a key that `before` has too costs only its list.
std::size_t heap_bytes(const Seams& seams, const Seams& before) {
  std::size_t bytes = 0;
  for (const SeamKey& key : seams.keys) {
    bytes += sizeof(key) + key.masks.size() * sizeof(Raster);
    const auto same = std::ranges::lower_bound(before.keys, key.time, {}, &SeamKey::time);
    if (same != before.keys.end() && same->masks == key.masks) continue;
    for (const Raster& mask : key.masks) bytes += mask.stored_bytes();
  }
  return bytes;
}

std::vector<const Curve*> all_curves(const Project& project) {
  std::vector<const Curve*> curves;
  for (const Parameter& parameter : parameters_of(project))
    std::ranges::copy(curves_of(project, parameter), std::back_inserter(curves));
  for (const Orientation* angles : {&project.stabilisation.motion, &project.stabilisation.correction})
    curves.insert(curves.end(), {&angles->yaw_degrees, &angles->pitch_degrees, &angles->roll_degrees});
  return curves;
}

/// Likewise for curves' keys, which matters where there is one on every frame.
std::size_t key_bytes(const Project& project, const Project& before) {
  std::set<const Key*> shared;
  for (const Curve* curve : all_curves(before)) shared.insert(curve->keys().data());
  std::size_t bytes = 0;
  for (const Curve* curve : all_curves(project)) {
    if (!shared.contains(curve->keys().data())) bytes += curve->keys().size() * sizeof(Key);
  }
  return bytes;
}

std::size_t bytes_of(const Project& project, const Project& before) {
  std::size_t bytes = sizeof(project) + heap_bytes(project.seams, before.seams) + key_bytes(project, before) +
                      project.control_points.size() * sizeof(ControlPoint) +
                      project.overlays.size() * sizeof(Overlay) +
                      project.marks.markers.size() * sizeof(Marker);
  for (const Source& source : project.sources) {
    bytes += sizeof(source);
    for (const auto& file : source.files) bytes += sizeof(file) + file.native().size();
  }
  for (const Camera& camera : project.cameras) bytes += sizeof(camera) + heap_bytes(camera);
  return bytes;
}

}  // namespace

History::History(Project start, std::size_t cap_bytes) : cap_bytes_(cap_bytes) {
  push({}, std::move(start));
}

void History::push(const QString& name, Project project) {
  static std::atomic<StepId> last_id = 0;
  while (can_redo()) pop_back();
  const std::size_t bytes =
      steps_.empty() ? bytes_of(project, {}) : bytes_of(project, *steps_.back().project);
  steps_.push_back({name, std::make_shared<const Project>(std::move(project)), bytes, ++last_id});
  bytes_ += bytes;
  while (bytes_ > cap_bytes_ && steps_.size() > 2) {
    bytes_ -= steps_.front().bytes;
    steps_.pop_front();
  }
  index_ = steps_.size() - 1;
}

void History::amend(Project project) {
  assert(can_undo() && !can_redo());
  const QString name = undo_name();
  const StepId id = step();
  undo();
  push(name, std::move(project));
  steps_.back().id = id;
}

std::pair<History::Snapshot, History::Snapshot> History::ends_of(StepId step) const {
  const auto found = std::ranges::find(steps_, step, &Step::id);
  if (found == steps_.begin() || found == steps_.end()) return {};
  return {std::prev(found)->project, found->project};
}

void History::revise(StepId step, const std::function<bool(Project&)>& change) {
  auto revised = std::ranges::find(steps_, step, &Step::id);
  for (; revised != steps_.begin() && revised != steps_.end(); ++revised) {
    Project project = *revised->project;
    if (!change(project)) return;
    if (project == *revised->project) continue;
    const std::size_t bytes = bytes_of(project, *std::prev(revised)->project);
    bytes_ += bytes - std::exchange(revised->bytes, bytes);
    revised->project = std::make_shared<const Project>(std::move(project));
  }
}

void History::drop_if_idle() {
  assert(can_undo() && !can_redo());
  if (*current() != *steps_[index_ - 1].project) return;
  undo();
  pop_back();
}

QString History::undo_name() const {
  return can_undo() ? steps_[index_].name : QString();
}

QString History::redo_name() const {
  return can_redo() ? steps_[index_ + 1].name : QString();
}

void History::undo() {
  assert(can_undo());
  --index_;
}

void History::redo() {
  assert(can_redo());
  ++index_;
}

void History::go_to(std::size_t index) {
  assert(index < steps_.size());
  index_ = index;
}

void History::pop_back() {
  bytes_ -= steps_.back().bytes;
  steps_.pop_back();
}

}  // namespace seamline

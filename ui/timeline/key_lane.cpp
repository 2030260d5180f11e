#include "ui/timeline/key_lane.h"

#include <QKeyEvent>
#include <QScrollBar>
#include <QToolTip>
#include <algorithm>
#include <cmath>

#include "app/document/document.h"
#include "app/document/timecode.h"
#include "app/preview/preview.h"
#include "ui/timeline/time_axis.h"

namespace seamline {
namespace {

constexpr int kMostRows = 5;

}  // namespace

KeyLane::KeyLane(TimeAxis& axis, Document& document)
    : Lane(axis, "keys", tr("Keyframes")), document_(document), scroll_(new QScrollBar(Qt::Vertical, this)) {
  setFocusPolicy(Qt::StrongFocus);
  scroll_->setAccessibleName(tr("Keyframe rows"));
  scroll_->setPageStep(kMostRows);
  connect(scroll_, &QScrollBar::valueChanged, this, [this] { select(selection_); });
  connect(&axis, &TimeAxis::changed, this, [this] {
    for (KeyRow& row : rows_) row.graph = {};
  });
  connect(&document, &Document::was_reset, this, [this] { selection_.clear(); });
  connect(&document, &Document::changed, this, &KeyLane::follow_document);
  follow_document();
}

void KeyLane::follow_document() {
  keys_ = keyframes_of(document_.project());
  const std::vector<KeyRow> before = std::exchange(rows_, key_rows(document_.project(), rows_));
  const auto count = static_cast<int>(rows_.size());
  setFixedHeight(kRowHeight * std::min(count, kMostRows));
  scroll_->setRange(0, std::max(0, count - kMostRows));
  scroll_->setVisible(count > kMostRows);
  if (rows_.size() == before.size() + 1) {
    const auto added = std::ranges::mismatch(rows_, before, {}, &KeyRow::title, &KeyRow::title).in1;
    reveal(static_cast<int>(added - rows_.begin()));
  }
  select(selection_);
}

void KeyLane::resizeEvent(QResizeEvent* /*event*/) {
  scroll_->setGeometry(width() - scroll_->sizeHint().width(), 0, scroll_->sizeHint().width(), height());
}

void KeyLane::reveal(int row) {
  scroll_->setValue(std::clamp(scroll_->value(), row + 1 - kMostRows, row));
}

QStringList KeyLane::titles() const {
  QStringList titles;
  for (int top = 0; top < height(); top += kRowHeight) titles << rows_.at(row_at(top)).title;
  return titles;
}

int KeyLane::row_of(const KeyTrack& track) const {
  if (!track.parameter) return track.is_seams() ? 0 : 1;
  return static_cast<int>(std::ranges::find(rows_, track.parameter, &KeyRow::parameter) - rows_.begin());
}

int KeyLane::row_at(double y) const {
  const int row = scroll_->value() + static_cast<int>(std::clamp(y, 0.0, height() - 1.0)) / kRowHeight;
  return std::min(row, static_cast<int>(rows_.size()) - 1);
}

void KeyLane::select(std::vector<Keyframe> keys) {
  std::erase_if(keys, [this](const Keyframe& key) {
    return !has_key(document_.project(), key) ||
           (key.track.parameter && is_baked(document_.project(), *key.track.parameter));
  });
  std::ranges::sort(keys, {}, &Keyframe::time);
  selection_ = std::move(keys);
  update();
  emit state_changed();
}

bool KeyLane::is_selected(const Keyframe& key) const {
  const auto then = std::ranges::equal_range(selection_, key.time, {}, &Keyframe::time);
  return std::ranges::find(then, key) != then.end();
}

QPointF KeyLane::point_of(const Keyframe& key) const {
  return {x_of_time(key.time), (row_of(key.track) - scroll_->value()) * kRowHeight + (kRowHeight - 2) / 2.0};
}

double KeyLane::fade_x(const Keyframe& key) const {
  return x_of(frames_of(key.time - fade_of(document_.project(), key))) + 0.5;
}

std::optional<int> KeyLane::fade_frames() const {
  for (const Keyframe& key : selection_) {
    if (!key.track.parameter)
      return static_cast<int>((fade_of(document_.project(), key) * preview().timeline().rate).round());
  }
  return std::nullopt;
}

std::optional<Easing> KeyLane::easing() const {
  for (const Keyframe& key : selection_) {
    if (key.track.parameter) return easing_of(document_.project(), *key.track.parameter, key.time);
  }
  return std::nullopt;
}

KeyLane::Hit KeyLane::hit_at(QPointF position) const {
  Hit hit;
  double nearest = kReach;
  const int row = row_at(position.y());
  for (const Keyframe& key : keys_) {
    if (row_of(key.track) != row) continue;
    // Of keys in one place, the selected one and then the selected camera's come first.
    const double favour = is_selected(key) ? 0.2 : key.track.camera == document_.selected_camera() ? 0.1 : 0;
    const double distance = std::abs(point_of(key).x() - position.x()) - favour;
    if (distance < nearest) {
      nearest = distance;
      hit = {Grip::key, key};
    }
  }
  if (hit.grip == Grip::key || row > 0) return hit;
  for (const Keyframe& key : keys_) {
    if (key.track.is_seams() && std::abs(fade_x(key) - position.x()) < kReach) return {Grip::fade, key};
  }
  return hit;
}

std::optional<KeyTrack> KeyLane::track_at(QPointF position) const {
  const int camera = document_.selected_camera();
  if (camera < 0) return std::nullopt;
  const int row = row_at(position.y());
  if (row == 0 || rows_[row].parameter) return KeyTrack{.parameter = rows_[row].parameter};
  for (const Keyframe& key : selection_) {
    if (key.track.is_stroke()) return key.track;
  }
  const std::vector<Camera>& cameras = document_.project().cameras;
  for (int i = 0; i < std::ssize(cameras); ++i) {
    const int painted = (camera + i) % static_cast<int>(cameras.size());
    if (const auto count = static_cast<int>(cameras[painted].strokes.size()))
      return KeyTrack{painted, count - 1};
  }
  return std::nullopt;
}

QString KeyLane::describe(const Keyframe& key) const {
  const Timeline& timeline = preview().timeline();
  QStringList parts{tr("Seams"), timecode(timeline.frame_at(key.time), timeline.rate)};
  if (const auto parameter = key.track.parameter) {
    parts[0] = name_of(*parameter);
    parts << easing_names().at(static_cast<int>(easing_of(document_.project(), *parameter, key.time)));
  } else if (key.track.is_stroke()) {
    const Stroke& stroke = document_.project().cameras[key.track.camera].strokes[key.track.stroke];
    parts[0] = tr("Stroke %1 of camera %2 at %3%")
                   .arg(key.track.stroke + 1)
                   .arg(key.track.camera)
                   .arg(std::lround(100 * stroke.strength.at(key.time)));
  }
  const std::int64_t fade = (fade_of(document_.project(), key) * timeline.rate).round();
  if (fade > 0) parts << tr("%1-frame fade").arg(fade);
  return parts.join("  ·  ");
}

void KeyLane::add(const Keyframe& key) {
  if (document_.edit(tr("Add key"), [&](Project& project) { add_key(project, key); })) select({key});
}

void KeyLane::add_at_playhead() {
  if (document_.selected_camera() >= 0)
    add({selection_.empty() ? KeyTrack{} : selection_.front().track, preview().time()});
}

void KeyLane::go_to_key(int direction) {
  const Timeline& timeline = preview().timeline();
  std::optional<Keyframe> found;
  for (const Keyframe& key : keys_) {
    if ((timeline.frame_at(key.time) - preview().frame()) * direction > 0 && (direction < 0 || !found))
      found = key;
  }
  if (!found) return;
  preview().pause();
  preview().seek(timeline.frame_at(found->time));
  select({*found});
  reveal(row_of(found->track));
}

void KeyLane::remove_selected() {
  document_.edit(selection_.size() == 1 ? tr("Delete key") : tr("Delete keys"), [this](Project& project) {
    for (const Keyframe& key : selection_) remove_key(project, key);
  });
}

void KeyLane::set_fade_frames(int frames) {
  document_.edit(tr("Cross-fade"), [&](Project& project) {
    for (const Keyframe& key : selection_) {
      // A stroke's fade takes away the key that started the old one.
      if (has_key(project, key)) set_fade(project, key, Rational(frames) / preview().timeline().rate);
    }
  });
}

void KeyLane::ease(Easing easing) {
  document_.edit(tr("Easing"), [&](Project& project) {
    for (const Keyframe& key : selection_) {
      if (key.track.parameter) set_easing(project, *key.track.parameter, key.time, easing);
    }
  });
}

bool KeyLane::shift_selection(std::int64_t frames) {
  const Timeline& timeline = preview().timeline();
  std::vector<Keyframe> moved = selection_;
  for (Keyframe& key : moved) {
    const std::int64_t frame = timeline.frame_at(key.time) + frames;
    key.time = timeline.time_of(frame);
    if (frame < 0 || frame >= timeline.frame_count ||
        (has_key(document_.project(), key) && !is_selected(key)))
      return false;
  }
  const bool done =
      document_.edit(moved.size() == 1 ? tr("Move key") : tr("Move keys"), [&](Project& project) {
        // The leading key goes first, to make room for the next.
        for (std::size_t n = 0; n < moved.size(); ++n) {
          const std::size_t i = frames < 0 ? n : moved.size() - 1 - n;
          move_key(project, selection_[i], moved[i].time);
        }
      });
  if (done) select(std::move(moved));
  return done;
}

QRectF KeyLane::band_of(const Drag& drag) const {
  const auto top_of = [this](double y) { return (row_at(y) - scroll_->value()) * kRowHeight; };
  return QRectF(QPointF(drag.from.x(), top_of(drag.from.y())), QPointF(drag.to.x(), top_of(drag.to.y())))
      .normalized()
      .adjusted(0, 0, 0, kRowHeight);
}

void KeyLane::drag_to(Drag& drag) {
  const Timeline& timeline = preview().timeline();
  if (drag.hit.grip == Grip::band) {
    const QRectF band = band_of(drag);
    std::vector<Keyframe> inside = keys_;
    std::erase_if(inside, [&](const Keyframe& key) { return !band.contains(point_of(key)); });
    select(std::move(inside));
  } else if (drag.hit.grip == Grip::fade) {
    set_fade_frames(
        static_cast<int>(std::max(0L, std::lround(frames_of(drag.hit.key.time) - frames_at(drag.to.x())))));
  } else if (!selection_.empty()) {
    const std::int64_t wanted = std::clamp<std::int64_t>(
        std::llround(frames_at(drag.to.x()) - frames_at(drag.from.x())) - drag.moved_frames,
        -timeline.frame_at(selection_.front().time),
        timeline.frame_count - 1 - timeline.frame_at(selection_.back().time));
    if (wanted != 0 && shift_selection(wanted)) drag.moved_frames += wanted;
  }
}

void KeyLane::mousePressEvent(QMouseEvent* event) {
  if (drag_) return;
  const Hit hit = hit_at(event->position());
  const bool left = event->button() == Qt::LeftButton;
  if (hit.grip == Grip::band) {
    if (left) select({});
  } else if (event->modifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier)) {
    std::vector<Keyframe> keys = selection_;
    if (std::erase(keys, hit.key) == 0) keys.push_back(hit.key);
    select(std::move(keys));
    return;
  } else if (hit.grip == Grip::fade || !is_selected(hit.key)) {
    select({hit.key});
  }
  if (left) drag_ = Drag{hit, event->position(), event->position()};
}

void KeyLane::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) {
    setCursor(hit_at(event->position()).grip == Grip::fade ? Qt::SizeHorCursor : Qt::ArrowCursor);
    return;
  }
  drag_->to = event->position();
  if (!drag_->begun) {
    if (std::abs(drag_->to.x() - drag_->from.x()) < 3) return;
    drag_->begun = true;
    document_.begin_gesture();
  }
  drag_to(*drag_);
}

void KeyLane::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || !drag_) return;
  if (drag_->begun) document_.end_gesture();
  drag_.reset();
  update();
}

void KeyLane::mouseDoubleClickEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  const Timeline& timeline = preview().timeline();
  if (const Hit hit = hit_at(event->position()); hit.grip == Grip::key) {
    preview().seek(timeline.frame_at(hit.key.time));
  } else if (const auto track = track_at(event->position())) {
    add({*track, timeline.time_of(frame_at(event->position().x()))});
  }
}

void KeyLane::keyPressEvent(QKeyEvent* event) {
  if (is_delete(*event)) {
    remove_selected();
  } else if (event->matches(QKeySequence::SelectAll)) {
    select(keys_);
  } else {
    Lane::keyPressEvent(event);
  }
}

bool KeyLane::event(QEvent* event) {
  if (claim_delete(*event)) return true;
  if (event->type() != QEvent::ToolTip) return Lane::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const Hit hit = hit_at(help->pos());
  const QString hint = rows_.at(row_at(help->pos().y())).baked ? tr("Too many keys to edit one by one")
                                                               : tr("Double-click to add a key");
  QToolTip::showText(help->globalPos(), hit.grip == Grip::band ? hint : describe(hit.key), this);
  return true;
}

}  // namespace seamline

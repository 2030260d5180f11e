#pragma once

#include <optional>
#include <vector>

#include "ui/timeline/key_rows.h"
#include "ui/timeline/lane.h"

class QMenu;
class QScrollBar;

namespace seamline {

class Document;

/// The keyframes of the seams, of the strokes and of each animated parameter, a row each. Past a few rows it
/// scrolls. Each command and each drag is one undo step.
class KeyLane : public Lane {
  Q_OBJECT

 public:
  static constexpr int kRowHeight = 19;

  KeyLane(TimeAxis& axis, Document& document);

  /// Of the rows on show.
  [[nodiscard]] QStringList titles() const;
  /// A widget that shows them, for the column on the left.
  [[nodiscard]] QWidget* make_titles() const;
  [[nodiscard]] const std::vector<Keyframe>& selection() const { return selection_; }
  /// The middle of the key's mark.
  [[nodiscard]] QPointF point_of(const Keyframe& key) const;
  /// Of the first selected key that has one.
  [[nodiscard]] std::optional<int> fade_frames() const;
  [[nodiscard]] std::optional<Easing> easing() const;
  /// One for each Easing.
  [[nodiscard]] static QStringList easing_names();

  /// On the selected key's track, or else the seams'.
  void add_at_playhead();
  /// Moves the playhead to the nearest key before (-1) or after (1) it, and selects that key.
  void go_to_key(int direction);
  void remove_selected();
  void set_fade_frames(int frames);
  void ease(Easing easing);

 signals:
  /// The selection, its fades and easing, or titles().
  void state_changed();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  static constexpr double kMarkRadius = 5.5;
  static constexpr double kReach = 7;

  enum class Grip { key, fade, band };
  struct Hit {
    Grip grip = Grip::band;
    Keyframe key;
  };
  struct Drag {
    Hit hit;
    QPointF from, to;
    bool begun = false;
    std::int64_t moved_frames = 0;
  };

  void follow_document();
  void select(std::vector<Keyframe> keys);
  [[nodiscard]] bool is_selected(const Keyframe& key) const;
  [[nodiscard]] int row_of(const KeyTrack& track) const;
  [[nodiscard]] int row_at(double y) const;
  void reveal(int row);
  [[nodiscard]] double fade_x(const Keyframe& key) const;
  [[nodiscard]] Hit hit_at(QPointF position) const;
  /// In the strokes' row that is the selected key's stroke, or else the selected camera's newest.
  [[nodiscard]] std::optional<KeyTrack> track_at(QPointF position) const;
  [[nodiscard]] QString describe(const Keyframe& key) const;
  void add(const Keyframe& key);
  /// False if a key would leave the timeline or meet another.
  bool shift_selection(std::int64_t frames);
  /// Whole rows.
  [[nodiscard]] QRectF band_of(const Drag& drag) const;
  void drag_to(Drag& drag);
  void add_stroke_commands(QMenu& menu, const Keyframe& here);
  void add_parameter_commands(QMenu& menu, const Keyframe& here);
  void paint_graphs(QPainter& painter);
  void paint_key(QPainter& painter, const Keyframe& key) const;

  Document& document_;
  std::vector<Keyframe> keys_, selection_;  ///< In order of time.
  std::optional<Drag> drag_;
  std::vector<KeyRow> rows_;
  QScrollBar* scroll_;
};

}  // namespace seamline

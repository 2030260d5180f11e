#pragma once

#include <QImage>
#include <QPointer>
#include <QTimer>
#include <map>
#include <memory>

#include "app/document/job_runner.h"
#include "ui/timeline/lane.h"

namespace seamline {

class FilmMaker;

/// Thumbnails of the stitch, for the frames on show. They are made in the background, once the user has
/// paused for a moment.
class FilmLane : public Lane {
  Q_OBJECT

 public:
  explicit FilmLane(TimeAxis& axis);

  /// Whether each thumbnail on show is of its own frame and of the project as it is.
  [[nodiscard]] bool complete() const { return missing().empty(); }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  struct Thumbnail {
    QImage picture;
    bool current = false;
  };
  struct Tile {
    QRectF box;
    std::int64_t frame = 0;
  };

  [[nodiscard]] QSize tile_size() const;
  [[nodiscard]] std::vector<Tile> tiles() const;
  [[nodiscard]] std::vector<std::int64_t> missing() const;
  void clear();
  void stand_aside();
  void start();

  std::map<std::int64_t, Thumbnail> thumbnails_;  ///< By frame.
  std::shared_ptr<FilmMaker> maker_;
  QTimer lull_;
  QPointer<Job> job_;
  JobRunner background_;  ///< Last, since its thread posts to this object.
};

}  // namespace seamline

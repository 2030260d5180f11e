#pragma once

#include <QPointer>
#include <QWidget>

#include "app/document/job_runner.h"
#include "compute/core/project.h"

class QGridLayout;
class QLabel;

namespace seamline {

/// The likeliest readings of a raw file, as thumbnails to click. They are found off the window's thread.
class GuessGrid : public QWidget {
  Q_OBJECT

 public:
  explicit GuessGrid(JobRunner& jobs, QWidget* parent = nullptr);

  /// Starts guessing if the file is another, and marks the reading that the source has.
  void show_source(const Source& source);
  /// Of the source's first file; absent until it has been read.
  [[nodiscard]] std::optional<std::int64_t> file_bytes() const { return file_bytes_; }
  [[nodiscard]] bool has_guesses() const { return !tiles_.empty(); }
  void choose_likeliest();

 signals:
  void chosen(const seamline::FormatOverride& format);
  /// file_bytes() or has_guesses().
  void changed();

 private:
  class Tile;
  struct Guesses;
  void fill(const Guesses& guesses);

  JobRunner& jobs_;
  QPointer<Job> job_;
  std::filesystem::path file_;
  std::optional<std::int64_t> file_bytes_;
  QLabel* status_;
  QGridLayout* grid_;
  std::vector<Tile*> tiles_;
};

}  // namespace seamline

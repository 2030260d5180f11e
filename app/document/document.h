#pragma once

#include <QObject>
#include <deque>
#include <filesystem>
#include <functional>

#include "app/document/history.h"

namespace seamline {

class LiveSession;

/// Where a project came from.
struct Origin {
  std::filesystem::path file;      ///< The .seamline file that Save writes; empty if it has none yet.
  std::filesystem::path imported;  ///< Another program's project that it was read from, and never writes.
  bool unsaved = false;            ///< True if no file holds the project as it is.
  std::int64_t stamp = 0;          ///< stamp_of(file) when it was read or written.

  [[nodiscard]] const std::filesystem::path& path() const { return file.empty() ? imported : file; }
};

/// Changes whenever the file does; 0 if there is none.
[[nodiscard]] std::int64_t stamp_of(const std::filesystem::path& file);

/// The open project, with its undo steps and what the user is looking at. The project is always valid.
/// GUI thread only; hand snapshot() to other threads.
class Document : public QObject {
  Q_OBJECT

 public:
  using Snapshot = History::Snapshot;

  explicit Document(QObject* parent = nullptr);

  /// The reference lasts until the next change.
  [[nodiscard]] const Project& project() const { return *history_.current(); }
  [[nodiscard]] Snapshot snapshot() const { return history_.current(); }

  /// Starts afresh with a valid project.
  void reset(Project project, const Origin& origin);

  /// Lets `change` work on a copy, and makes the outcome an undo step called `name` ("Yaw"). If it throws
  /// Error or leaves the project invalid, nothing changes, refused() says why and the result is false.
  bool edit(const QString& name, const std::function<void(Project&)>& change);
  /// All the edits between these two are one step, as for a drag. Undo and redo end a gesture.
  void begin_gesture();
  void end_gesture();
  [[nodiscard]] bool in_gesture() const { return gesture_ != Gesture::none; }
  /// Lets a late result join the step that asked for it, as History::revise(). It must keep projects valid.
  void revise(History::StepId step, const std::function<bool(Project&)>& change);
  /// Runs `work` at once, or in turn after the gesture that is under way. reset() drops what still waits.
  void between_gestures(std::function<void()> work);

  [[nodiscard]] const History& history() const { return history_; }
  void undo();
  void redo();
  /// Undoes or redoes up to a step of the history, if it is still there.
  void go_to(History::StepId step);

  [[nodiscard]] const Origin& origin() const { return origin_; }
  /// True if the project differs from what was last opened or saved.
  [[nodiscard]] bool modified() const;
  /// True while no project is open. One that has lost all its cameras is still open.
  [[nodiscard]] bool is_blank() const;
  /// For the title bar, without a suffix.
  [[nodiscard]] QString name() const;
  /// True if saving would undo what another program has since written to the project's file.
  [[nodiscard]] bool file_was_changed() const;
  /// Throws Error, and then the file and the document are as they were.
  void save_as(const std::filesystem::path& file);
  /// For a snapshot of this project that was written to the file on another thread.
  void mark_saved(Snapshot saved, const std::filesystem::path& file);

  /// The running cameras of a live project, and its show.
  [[nodiscard]] LiveSession& live() const { return *live_; }

  /// The camera that the panels edit: always one that exists, or -1 when there is none.
  [[nodiscard]] int selected_camera() const { return selected_; }
  void select_camera(int camera);
  /// The playhead, at which edits read and set curves.
  [[nodiscard]] Rational time() const { return time_; }
  void set_time(Rational time);

 signals:
  /// Another project is being opened, and any change to this one would stop that.
  void leaving();
  /// Another project is open. changed() follows.
  void was_reset();
  void changed();
  /// The undo steps, modified() or the origin may have changed.
  void state_changed();
  void selection_changed();
  void time_changed();
  /// A control asks for the playhead to go there.
  void seek_requested(seamline::Rational time);
  void refused(const QString& reason);
  /// Some of a job's result gave way to edits that were made while it ran.
  void overruled(const QString& step);

 private:
  enum class Gesture { none, begun, editing };
  void announce();
  void run_waiting();

  History history_;
  Snapshot saved_;
  Origin origin_;
  Gesture gesture_ = Gesture::none;
  std::deque<std::function<void()>> waiting_;
  int selected_ = -1;
  Rational time_;
  LiveSession* live_;
};

}  // namespace seamline

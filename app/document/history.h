#pragma once

#include <QString>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>

#include "compute/core/project.h"

namespace seamline {

/// The snapshots that undo and redo move between. Past its cap it forgets the oldest, but always keeps one
/// step to undo.
class History {
 public:
  using Snapshot = std::shared_ptr<const Project>;
  /// Names a step for as long as it can be undone or redone. No other step ever has it, and none has 0.
  using StepId = std::uint64_t;
  static constexpr std::size_t kDefaultCapBytes = std::size_t{64} << 20;

  explicit History(Project start = {}, std::size_t cap_bytes = kDefaultCapBytes);

  [[nodiscard]] const Snapshot& current() const { return steps_[index_].project; }
  /// Adds a step and forgets what could be redone.
  void push(const QString& name, Project project);
  /// Changes the outcome of the step that was just pushed.
  void amend(Project project);
  /// Forgets the step that was just pushed if it ended where it began.
  void drop_if_idle();

  /// The step that led to current().
  [[nodiscard]] StepId step() const { return steps_[index_].id; }
  /// The project before and after a step; both null if it is forgotten.
  [[nodiscard]] std::pair<Snapshot, Snapshot> ends_of(StepId step) const;
  /// Changes the outcome of a step, done or undone, and of each later one until `change` returns false.
  void revise(StepId step, const std::function<bool(Project&)>& change);

  [[nodiscard]] bool can_undo() const { return index_ > 0; }
  [[nodiscard]] bool can_redo() const { return index_ + 1 < steps_.size(); }
  /// Empty when there is no such step.
  [[nodiscard]] QString undo_name() const;
  [[nodiscard]] QString redo_name() const;
  void undo();
  void redo();

  /// The steps are numbered from 0, which is where the oldest edit that can be undone started.
  [[nodiscard]] std::size_t size() const { return steps_.size(); }
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] const QString& name_at(std::size_t index) const { return steps_.at(index).name; }
  [[nodiscard]] StepId step_at(std::size_t index) const { return steps_.at(index).id; }
  /// As many undos or redos as it takes.
  void go_to(std::size_t index);

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  struct Step {
    QString name;
    Snapshot project;
    std::size_t bytes = 0;
    StepId id = 0;
  };
  void pop_back();

  std::deque<Step> steps_;
  std::size_t index_ = 0;
  std::size_t bytes_ = 0;
  std::size_t cap_bytes_;
};

}  // namespace seamline

#pragma once

#include "ui/widgets/panel.h"

namespace seamline {

class JobRunner;
class LiveCommands;
class Preview;

/// Go live and Record, and below them the destinations, the inputs, the sound and the recording. For a
/// project of files it offers the ways in. All that it is given must outlive it.
class LivePanel : public Panel {
  Q_OBJECT

 public:
  /// `steer` shows the flat view, in which the operator steers.
  LivePanel(Document& document, JobRunner& jobs, const Preview& preview, LiveCommands& commands,
            const std::function<void()>& steer);

  [[nodiscard]] LiveCommands& commands() const { return commands_; }
  /// A section that shows only for a live project.
  Section* add_live_section(const QString& title);

 private:
  [[nodiscard]] bool has_show(const Project& project) const;
  void add_ways_in();
  void add_head();
  void add_sound(const Preview& preview);
  void add_recording();

  LiveCommands& commands_;
};

void add_destinations_section(LivePanel& panel, const std::function<void()>& steer);
void add_inputs_section(LivePanel& panel, JobRunner& jobs);

}  // namespace seamline

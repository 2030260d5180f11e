#pragma once

#include <QCoreApplication>

#include "ui/widgets/panel.h"

namespace seamline {

class Device;
class JobRunner;
class OverlayFiles;
class OverlayTool;
class Viewport;

/// Logos, titles, a nadir patch and the look. While it shows, its tool has the viewport's left button.
class OverlayPanel : public Panel {
  Q_DECLARE_TR_FUNCTIONS(OverlayPanel)

 public:
  OverlayPanel(Document& document, JobRunner& jobs, std::shared_ptr<Device> device, Viewport& viewport);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  /// A row that names a file, and lets the user choose another.
  struct FileRow {
    QString label, tooltip;
    bool is_lut = false;
    bool optional = true;
    Read<std::filesystem::path> read;
    Write<std::filesystem::path> write;
  };

  /// The selected one, or a stand-in while there is none and its rows are hidden.
  [[nodiscard]] const Overlay& overlay(const Project& project) const;
  [[nodiscard]] Overlay& overlay(Project& project);

  void add_head();
  void add_picture_section();
  void add_place_sections();
  void add_look_section();
  void add_file_row(Section* section, const FileRow& row);
  void add_problem_line(Section* section, const Read<QString>& problem);
  [[nodiscard]] QString start_folder(const std::filesystem::path& current) const;
  void add_pictures();
  void add_nadir_patch();
  void take_tool();

  Viewport& viewport_;
  OverlayFiles* files_;
  OverlayTool* tool_;
  Overlay stand_in_;
};

}  // namespace seamline

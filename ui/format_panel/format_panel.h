#pragma once

#include "ui/format_panel/format_scope.h"

namespace seamline {

class GuessGrid;
class JobRunner;

/// What each input's file holds, and the overrides for when it is wrong or cannot say. The preview and the
/// runner must outlive it.
class FormatPanel : public Panel {
  Q_OBJECT

 public:
  /// `clipping` is the viewport's checkable command.
  FormatPanel(Document& document, const Preview& preview, JobRunner& jobs, QAction* clipping,
              QWidget* parent = nullptr);

 signals:
  /// A raw file has come without a description, and is selected.
  void needed();
  void address_change_requested(int source);

 private:
  void add_head();
  void add_levels(QAction* clipping);
  void use_reading(const FormatOverride& reading);
  void notice_undescribed();

  const Preview& preview_;
  JobRunner& jobs_;
  FormatScope scope_;
  GuessGrid* guesses_;
  std::vector<std::filesystem::path> noticed_;
};

}  // namespace seamline

#pragma once

#include <QWidget>

#include "ui/widgets/notice_bar.h"

namespace seamline {

/// The window's messages, newest last. It keeps only the few that matter most, and shows none twice. News
/// takes the place of older news of its sort.
class NoticeArea : public QWidget {
 public:
  explicit NoticeArea(QWidget* parent = nullptr);

  void post(const Notice& notice);
  void post_error(const QString& reason) { post({Notice::Kind::error, {reason}}); }
  /// Closes those that offer nothing to do.
  void clear_messages();

 private:
  [[nodiscard]] QList<NoticeBar*> open_bars() const;
};

}  // namespace seamline

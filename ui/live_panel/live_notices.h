#pragma once

#include <QPointer>
#include <QWidget>
#include <map>

#include "ui/widgets/notice_bar.h"

namespace seamline {

class Calibrator;
class Document;
class LiveCommands;

/// What is wrong with a live project now, above the picture. Each notice goes by itself once it is put right,
/// and one that is dismissed stays away until it has news.
class LiveNotices : public QWidget {
  Q_OBJECT

 public:
  LiveNotices(Document& document, LiveCommands& commands, Calibrator& calibrator);

 private:
  enum class Topic { waiting, locked, unreachable, silent, knocked, outputs, slow };
  struct Shown {
    QStringList lines;
    QPointer<NoticeBar> bar;
  };

  void refresh();
  /// One without lines takes the topic's notice away.
  void post(Topic topic, const Notice& notice);
  [[nodiscard]] Notice of_waiting() const;
  [[nodiscard]] Notice of_locked();
  [[nodiscard]] Notice of_unreachable() const;
  [[nodiscard]] Notice of_silent() const;
  [[nodiscard]] Notice of_knocked();
  [[nodiscard]] Notice of_outputs() const;
  [[nodiscard]] Notice of_slow() const;

  Document& document_;
  LiveCommands& commands_;
  Calibrator& calibrator_;
  std::map<Topic, Shown> shown_;
};

}  // namespace seamline

#pragma once

#include <QFrame>
#include <functional>
#include <vector>

namespace seamline {

struct Notice {
  enum class Kind { info, warning, error };
  struct Action {
    QString label;
    std::function<void()> run;  ///< After the notice has closed.
  };

  Kind kind = Kind::info;
  QStringList lines;  ///< Plain text. Beyond the first few, they are behind a button.
  std::vector<Action> actions;
};

/// A strip with a message, which blocks nothing and stays until it is closed. It deletes itself then.
class NoticeBar : public QFrame {
  Q_OBJECT

 public:
  explicit NoticeBar(const Notice& notice, QWidget* parent = nullptr);

  [[nodiscard]] const Notice& notice() const { return notice_; }

 private:
  void show_all();

  Notice notice_;
};

}  // namespace seamline

#pragma once

#include <QCoreApplication>
#include <QWidget>

namespace seamline {

class Job;

/// "42%  ·  18 fps  ·  25 s left"; empty until the work has said how long it is.
[[nodiscard]] QString progress_text(const Job& job);

/// A job's title, progress, time left and Cancel. It deletes itself when the job ends.
class JobView : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(JobView)

 public:
  /// The narrow form has the bar under the title, to fit a panel.
  enum class Form { wide, narrow };
  explicit JobView(Job& job, Form form = Form::wide, QWidget* parent = nullptr);
};

}  // namespace seamline

#pragma once

#include <QWidget>

namespace seamline {

class Job;

/// A job's title, progress, time left and Cancel, in one row. It deletes itself when the job ends.
class JobView : public QWidget {
 public:
  explicit JobView(Job& job, QWidget* parent = nullptr);
};

}  // namespace seamline

#include "ui/widgets/job_view.h"

#include <QGridLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

#include "app/document/job_runner.h"
#include "app/document/timecode.h"
#include "ui/widgets/theme.h"

namespace seamline {

QString progress_text(const Job& job) {
  if (job.cancelling()) return Job::tr("Stopping…");
  if (job.total() <= 0) return {};
  QStringList parts{QString("%1%").arg(100 * job.done() / job.total())};
  if (const auto rate = job.steps_per_second(); rate && !job.rate_unit().isEmpty()) {
    parts << QString("%1 %2").arg(*rate, 0, 'f', *rate < 10 ? 1 : 0).arg(job.rate_unit());
  }
  if (const auto left = job.seconds_left()) parts << Job::tr("%1 left").arg(duration_text(*left));
  return parts.join("  ·  ");
}

JobView::JobView(Job& job, Form form, QWidget* parent) : QWidget(parent) {
  constexpr int kSteps = 1000;
  QLabel* title = theme::label();
  auto* bar = new QProgressBar;
  bar->setTextVisible(false);
  bar->setMinimumWidth(90);
  QLabel* detail = theme::label({}, "dim");
  QToolButton* cancel = theme::tool_button("close", tr("Cancel"));
  cancel->setObjectName("cancel");
  cancel->setText(tr("Cancel"));
  cancel->setToolButtonStyle(Qt::ToolButtonTextOnly);
  cancel->setFocusPolicy(Qt::TabFocus);

  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->addWidget(title, 0, 0);
  if (form == Form::wide) {
    detail->setMinimumWidth(fontMetrics().horizontalAdvance("00%  ·  00 s left") + 16);
    grid->addWidget(bar, 0, 1);
    grid->addWidget(detail, 0, 2);
    grid->addWidget(cancel, 0, 3);
    grid->setColumnStretch(1, 1);
  } else {
    title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    grid->setVerticalSpacing(2);
    grid->addWidget(detail, 0, 1);
    grid->addWidget(bar, 1, 0, 1, 2);
    grid->addWidget(cancel, 0, 2, 2, 1);
    grid->setColumnStretch(0, 1);
  }

  const auto show = [=, this, &job] {
    title->setText(fontMetrics().elidedText(job.title(), Qt::ElideMiddle, 240));
    bar->setMaximum(job.total() > 0 ? kSteps : 0);
    if (job.total() > 0) bar->setValue(static_cast<int>(kSteps * job.done() / job.total()));
    detail->setText(form == Form::wide ? progress_text(job) : progress_text(job).section(' ', 0, 0));
    detail->setMinimumWidth(
        std::max(detail->minimumWidth(), detail->sizeHint().width()));  // so that the bar holds still
    cancel->setEnabled(!job.cancelling());
  };
  connect(cancel, &QToolButton::clicked, &job, &Job::cancel);
  connect(&job, &Job::ended, this, &QObject::deleteLater);
  connect(&job, &Job::progressed, this, show);
  show();
}

}  // namespace seamline

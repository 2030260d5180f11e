#include "ui/widgets/job_view.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

#include "app/document/job_runner.h"
#include "app/document/timecode.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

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

}  // namespace

JobView::JobView(Job& job, QWidget* parent) : QWidget(parent) {
  constexpr int kSteps = 1000;
  auto* bar = new QProgressBar;
  bar->setTextVisible(false);
  bar->setMinimumWidth(90);
  bar->setRange(0, 0);
  QLabel* detail = theme::label({}, "dim");
  detail->setMinimumWidth(fontMetrics().horizontalAdvance("00%  ·  00 s left") + 16);
  QToolButton* cancel = theme::tool_button("close", tr("Cancel"));
  cancel->setObjectName("cancel");
  cancel->setText(tr("Cancel"));
  cancel->setToolButtonStyle(Qt::ToolButtonTextOnly);

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(theme::label(fontMetrics().elidedText(job.title(), Qt::ElideMiddle, 240)));
  row->addWidget(bar, 1);
  row->addWidget(detail);
  row->addWidget(cancel);

  connect(cancel, &QToolButton::clicked, &job, &Job::cancel);
  connect(&job, &Job::ended, this, &QObject::deleteLater);
  connect(&job, &Job::progressed, this, [=, &job] {
    bar->setMaximum(job.total() > 0 ? kSteps : 0);
    if (job.total() > 0) bar->setValue(static_cast<int>(kSteps * job.done() / job.total()));
    detail->setText(progress_text(job));
    detail->setMinimumWidth(
        std::max(detail->minimumWidth(), detail->sizeHint().width()));  // so that the bar holds still
    cancel->setEnabled(!job.cancelling());
  });
}

}  // namespace seamline

#include "ui/window/status_bar.h"

#include <QHBoxLayout>
#include <QLabel>

#include "app/preview/preview.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/job_view.h"
#include "ui/widgets/theme.h"

namespace seamline {

StatusBar::StatusBar(QWidget* parent)
    : QStatusBar(parent),
      readout_(theme::label({}, "dim")),
      jobs_(new QHBoxLayout),
      rate_(theme::label({}, "dim")),
      device_(theme::label({}, "dim")) {
  setSizeGripEnabled(false);
  setFixedHeight(fontMetrics().height() + 15);
  readout_->setObjectName("readout");
  readout_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  rate_->setToolTip(tr("Pictures shown per second"));
  device_->setObjectName("device");
  auto* jobs = new QWidget;
  jobs->setLayout(jobs_);
  jobs_->setContentsMargins({});
  addWidget(readout_, 1);
  addPermanentWidget(jobs);
  addPermanentWidget(rate_);
  addPermanentWidget(device_);
}

void StatusBar::watch(const Preview& preview, const Viewport& viewport) {
  const auto show_performance = [this, &preview] {
    const double rate = preview.frames_per_second();
    const QString text =
        preview.is_dropping() ? tr("%1 fps  ·  the preview is dropping frames") : tr("%1 fps");
    rate_->setText(rate > 0 || preview.is_dropping() ? text.arg(rate, 0, 'f', 1) : QString());
    theme::set_role(rate_, preview.is_dropping() ? "warning" : "dim");
    const QString name = QString::fromStdString(preview.device()->name());
    device_->setText(preview.uses_interop() ? tr("%1  ·  interop").arg(name) : name);
    device_->setToolTip(preview.uses_interop()
                            ? tr("CUDA stitches straight into the picture that OpenGL shows")
                            : tr("This device stitches, and its pictures are uploaded to OpenGL"));
  };
  connect(&preview, &Preview::performance_changed, this, show_performance);
  connect(&viewport, &Viewport::readout_changed, readout_, &QLabel::setText);
  show_performance();
}

void StatusBar::show_job(Job& job) {
  jobs_->addWidget(new JobView(job));
}

void StatusBar::flash(const QString& text) {
  constexpr int kShownMs = 6000;
  showMessage(text, kShownMs);
}

}  // namespace seamline

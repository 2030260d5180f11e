#include "ui/output_panel/output_monitor.h"

#include <QPainter>

#include "app/document/job_runner.h"
#include "app/preview/preview.h"
#include "compute/compose/composer.h"
#include "ui/widgets/host_picture.h"
#include "ui/widgets/theme.h"

namespace seamline {

OutputMonitor::OutputMonitor(const Preview& preview, JobRunner& jobs, QWidget* parent)
    : QWidget(parent), preview_(preview), jobs_(jobs) {
  setObjectName("monitor");
  setToolTip(tr("The picture as it will be exported"));
  setFixedHeight(150);
  connect(&preview, &Preview::project_changed, this, &OutputMonitor::refresh);
  connect(&preview, &Preview::sources_changed, this, &OutputMonitor::refresh);
}

void OutputMonitor::refresh() {
  outdated_ = running_;
  if (running_) return;
  const std::shared_ptr<const Project> project = preview_.project();
  if (!isVisible() || !project || project->cameras.empty()) return composer_.reset();

  Output output = project->output;
  const QSize fitted =
      QSize(output.size.width, output.size.height).scaled(size() * devicePixelRatio(), Qt::KeepAspectRatio);
  // Whole cube faces need three columns and two rows.
  output.size = {std::max(fitted.width() / 6, 1) * 6, std::max(fitted.height() / 2, 1) * 2};
  std::vector<Image> frames;
  for (const SourcePreview& source : preview_.sources()) frames.push_back(source.frame);
  frames.resize(project->sources.size());
  if (!composer_) composer_ = std::make_shared<Composer>(preview_.device(), ComposeUse::watch);

  const auto stitch = [=, composer = composer_, device = preview_.device(),
                       time = preview_.time()](const Progress&) {
    const Image target = Image::allocate(device, {output.size, PixelFormat::rgba});
    composer->stitch(*project, output, time, frames, target);
    composer->queue().wait();
    return to_qimage(to_host(device, target));
  };
  const Job* job = jobs_.start({}, stitch, this, [this](const QImage& made) { picture_ = made; });
  running_ = true;
  connect(job, &Job::failed, this, [this] { picture_ = {}; });
  connect(job, &Job::ended, this, [this] {
    running_ = false;
    update();
    if (outdated_) refresh();
  });
}

void OutputMonitor::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme::kCanvas);
  QRect place({}, picture_.size() / devicePixelRatio());
  place.moveCenter(rect().center());
  painter.drawImage(place, picture_);
}

void OutputMonitor::resizeEvent(QResizeEvent* /*event*/) {
  refresh();
}

void OutputMonitor::showEvent(QShowEvent* /*event*/) {
  refresh();
}

}  // namespace seamline

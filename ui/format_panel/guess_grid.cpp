#include "ui/format_panel/guess_grid.h"

#include <QAbstractButton>
#include <QGridLayout>
#include <QLabel>
#include <QPainter>

#include "compute/jobs/raw_guess/raw_guess.h"
#include "compute/media/read/source_reader.h"
#include "ui/format_panel/display_image.h"
#include "ui/format_panel/format_text.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr int kColumns = 3;
constexpr int kGuesses = 2 * kColumns;
constexpr int kPictureHeight = 66;
constexpr int kThumbnailPixels = 320;

auto layout_of(const FormatOverride& format) {
  return std::tuple(format.pixels, format.size, format.stride_bytes, format.header_bytes);
}

}  // namespace

struct GuessGrid::Guesses {
  std::int64_t file_bytes = 0;
  std::vector<RawGuess> readings;
  std::vector<QImage> thumbnails;
};

class GuessGrid::Tile : public QAbstractButton {
 public:
  Tile(const RawGuess& guess, QImage thumbnail) : format_(guess.format), thumbnail_(std::move(thumbnail)) {
    const QString name = pixels_text(format_.pixels.value());
    const QString size = size_text(format_.size.value());
    QStringList facts{name, size, frames_text(guess.frames)};
    if (format_.stride_bytes > 0) facts << GuessGrid::tr("a stride of %1 bytes").arg(format_.stride_bytes);
    if (format_.header_bytes > 0) facts << GuessGrid::tr("a header of %1 bytes").arg(format_.header_bytes);
    setText(name + '\n' + size);
    setObjectName(name + ' ' + size);
    setToolTip(theme::tooltip(facts.join(", ")));
    setCheckable(true);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    QFont small = font();
    small.setPointSizeF(0.85 * small.pointSizeF());
    setFont(small);
    setFixedHeight(kPictureHeight + 2 * fontMetrics().height() + 6);
  }

  [[nodiscard]] const FormatOverride& format() const { return format_; }

 protected:
  /// The project decides which is checked.
  void nextCheckState() override {}

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF frame(1, 1, width() - 2, kPictureHeight);
    const bool lit = underMouse() || hasFocus();
    painter.setPen(QPen(isChecked() ? theme::kAccent : lit ? theme::kDim : theme::kRaised, 2));
    painter.setBrush(theme::kCanvas);
    painter.drawRoundedRect(frame, 3, 3);
    const qreal ratio = devicePixelRatioF();
    QImage picture = thumbnail_.scaled(((frame.size() - QSizeF(2, 2)) * ratio).toSize(), Qt::KeepAspectRatio,
                                       Qt::SmoothTransformation);
    picture.setDevicePixelRatio(ratio);
    const QSizeF shown = picture.deviceIndependentSize();
    painter.drawImage((frame.center() - QPointF(shown.width(), shown.height()) / 2).toPoint(), picture);
    painter.setPen(isChecked() || lit ? theme::kText : theme::kDim);
    painter.drawText(rect().adjusted(0, kPictureHeight + 4, 0, 0), Qt::AlignHCenter, text());
  }

 private:
  FormatOverride format_;
  QImage thumbnail_;
};

GuessGrid::GuessGrid(JobRunner& jobs, QWidget* parent)
    : QWidget(parent), jobs_(jobs), status_(theme::paragraph()), grid_(new QGridLayout(this)) {
  setObjectName("Guesses");
  grid_->setContentsMargins(0, 0, 0, 4);
  grid_->setSpacing(4);
  grid_->addWidget(status_, 0, 0, 1, kColumns);
  for (int column = 0; column < kColumns; ++column) grid_->setColumnStretch(column, 1);
}

void GuessGrid::show_source(const Source& source) {
  for (Tile* tile : tiles_) tile->setChecked(layout_of(tile->format()) == layout_of(source.format));
  if (std::exchange(file_, source.files.front()) == source.files.front()) return;
  if (job_) job_->cancel();
  qDeleteAll(std::exchange(tiles_, {}));
  file_bytes_.reset();
  status_->setText(tr("Looking at the file…"));
  const auto guess = [name = file_](const Progress& progress) {
    const std::vector<std::filesystem::path> files = files_of({{name}});
    const std::filesystem::path first = files.empty() ? name : files.front();
    Guesses guesses{.readings = guess_raw(first, kGuesses, progress)};
    guesses.file_bytes = static_cast<std::int64_t>(file_size(first));
    const auto cpu = Device::open(DeviceChoice::cpu);
    for (const RawGuess& reading : guesses.readings) {
      progress.check();
      SourceReader reader(cpu, {.files = {first}, .format = reading.format});
      guesses.thumbnails.push_back(
          display_image(cpu, reader.read(0).image)
              .scaled(kThumbnailPixels, kThumbnailPixels, Qt::KeepAspectRatio, Qt::SmoothTransformation));
    }
    return guesses;
  };
  job_ = jobs_.start({}, guess, this, [this](const Guesses& guesses) { fill(guesses); });
  connect(job_, &Job::failed, this, [this, job = job_](const QString& reason) {
    if (job == job_) status_->setText(reason);
  });
}

void GuessGrid::choose_likeliest() {
  if (has_guesses()) emit chosen(tiles_.front()->format());
}

void GuessGrid::fill(const Guesses& guesses) {
  file_bytes_ = guesses.file_bytes;
  status_->setText(guesses.readings.empty() ? tr("No likely picture fits this file. Describe it below.")
                                            : tr("Click the picture that looks right."));
  for (int i = 0; i < std::ssize(guesses.readings); ++i) {
    auto* tile = new Tile(guesses.readings[i], guesses.thumbnails[i]);
    connect(tile, &Tile::clicked, this, [this, tile] { emit chosen(tile->format()); });
    grid_->addWidget(tile, 1 + i / kColumns, i % kColumns);
    tiles_.push_back(tile);
  }
  emit changed();
}

}  // namespace seamline

#include "ui/live_panel/sound_meter.h"

#include <QPainter>
#include <cmath>

#include "app/document/live_session.h"
#include "app/preview/preview.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr int kBarHeight = 6;
constexpr int kBarPitch = 8;
constexpr double kFallPerSecond = 24;
constexpr double kHoldSeconds = 2;
/// Where the bar turns amber, and red.
constexpr double kLoud = -18, kHot = -6;

}  // namespace

SoundMeter::SoundMeter(const LiveSession& live, const Preview& preview, bool with_scale)
    : live_(live), with_scale_(with_scale) {
  setObjectName("sound meter");
  setAccessibleName(tr("Sound level"));
  setToolTip(tr("Peaks of the sound that is sent, in dB below full scale"));
  setFixedHeight(2 * kBarPitch + (with_scale ? fontMetrics().height() : -2));
  setMinimumWidth(90);
  since_.start();
  // Any repaint composes the whole window, so the meter keeps to the pictures' own while there are some.
  connect(&preview, &Preview::picture_ready, this, &SoundMeter::measure);
  connect(&live, &LiveSession::rig_changed, this, &SoundMeter::measure);
  connect(&idle_, &QTimer::timeout, this, &SoundMeter::measure);
  idle_.setSingleShot(true);
}

void SoundMeter::showEvent(QShowEvent* /*event*/) {
  measure();
}

void SoundMeter::measure() {
  if (!isVisible()) return;
  const double seconds = static_cast<double>(since_.restart()) / 1000;
  const std::array<float, 2> peaks = live_.rig() ? live_.rig()->peaks() : std::array<float, 2>{};
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    Channel& channel = channels_.at(i);
    const Channel before = channel;
    const double level = std::clamp(20 * std::log10(peaks.at(i) + 1e-6), kFloor, 0.0);
    channel.bar = live_.rig() ? std::max(level, channel.bar - kFallPerSecond * seconds) : kFloor;
    channel.mark_age_seconds += seconds;
    if (level >= channel.mark || channel.mark_age_seconds > kHoldSeconds || !live_.rig())
      channel = {channel.bar, channel.bar};
    if (x_of(channel.bar) != x_of(before.bar) || x_of(channel.mark) != x_of(before.mark)) update();
  }
  if (live_.rig()) idle_.start(100);
}

int SoundMeter::x_of(double decibels) const {
  return static_cast<int>(std::lround(width() * (1 - decibels / kFloor)));
}

void SoundMeter::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const std::array<std::pair<double, QColor>, 3> zones{
      {{0, theme::kError}, {kHot, theme::kWarning}, {kLoud, theme::kGood}}};
  for (int y = 0; const Channel& channel : channels_) {
    painter.fillRect(0, y, width(), kBarHeight, theme::kCanvas);
    QColor mark;
    for (const auto& [top, colour] : zones) {
      painter.fillRect(0, y, x_of(std::min(top, channel.bar)), kBarHeight, colour);
      if (channel.mark <= top) mark = colour;
    }
    painter.fillRect(x_of(channel.mark) - 2, y, 2, kBarHeight, mark);
    y += kBarPitch;
  }
  if (!with_scale_) return;
  QFont small = font();
  small.setPointSizeF(0.85 * small.pointSizeF());
  painter.setFont(small);
  painter.setPen(theme::kFaint);
  for (const int decibels : {-50, -40, -30, -18, -12, -6, 0}) {
    const QRect box(std::min(x_of(decibels) - 14, width() - 28), 2 * kBarPitch, 28, fontMetrics().height());
    painter.drawText(box, decibels == 0 ? Qt::AlignRight : Qt::AlignHCenter,
                     QString::number(decibels).replace('-', "−"));
  }
}

}  // namespace seamline

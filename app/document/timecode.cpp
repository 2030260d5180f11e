#include "app/document/timecode.h"

#include <QStringList>
#include <array>
#include <cmath>

namespace seamline {
namespace {

QString two_digits(std::int64_t value) {
  return QString::number(value).rightJustified(2, '0');
}

}  // namespace

std::int64_t frames_per_timecode_second(Rational rate) {
  return std::max<std::int64_t>(1, rate.round());
}

QString timecode(std::int64_t frame, Rational rate) {
  const std::int64_t base = frames_per_timecode_second(rate);
  const std::int64_t seconds = frame / base;
  return QStringList{two_digits(seconds / 3600), two_digits(seconds / 60 % 60), two_digits(seconds % 60),
                     two_digits(frame % base)}
      .join(':');
}

std::optional<std::int64_t> parse_timecode(const QString& text, Rational rate) {
  const std::int64_t base = frames_per_timecode_second(rate);
  QStringList fields = text.split(':');
  std::int64_t frame = 0;
  for (const std::int64_t unit : std::array<std::int64_t, 4>{1, base, 60 * base, 3600 * base}) {
    bool is_number = false;
    frame += unit * fields.takeLast().toUInt(&is_number);
    if (!is_number) return std::nullopt;
    if (fields.isEmpty()) return frame;
  }
  return std::nullopt;
}

QString rate_text(Rational rate) {
  return QString::number(rate.to_double(), 'g', 5);
}

QString duration_text(double seconds) {
  const std::int64_t whole = std::max<std::int64_t>(1, std::llround(seconds));
  if (whole < 60) return QString("%1 s").arg(whole);
  if (whole < 3600) return QString("%1 min %2 s").arg(whole / 60).arg(two_digits(whole % 60));
  return QString("%1 h %2 min").arg(whole / 3600).arg(two_digits(whole / 60 % 60));
}

}  // namespace seamline

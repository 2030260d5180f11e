#include "ui/live_panel/live_text.h"

#include <QCoreApplication>
#include <QLocale>
#include <algorithm>
#include <array>

#include "app/document/document.h"
#include "app/document/live_session.h"
#include "compute/media/live/live_source.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

struct Words {
  Q_DECLARE_TR_FUNCTIONS(LivePanel)
};

}  // namespace

InputCondition condition_of(const Document& document, int source) {
  using enum InputCondition;
  const LiveSession& session = document.live();
  if (!session.rig() || !session.is_allowed(document.project().sources.at(source))) return waiting;
  const InputState& state = session.input(source);
  if (session.lacks_secrets(source) || state.needs_password) return locked;
  if (state.phase == InputPhase::connecting) return state.error.empty() ? connecting : unreachable;
  return state.phase == InputPhase::live ? live : silent;
}

QString condition_text(InputCondition condition) {
  return std::array{Words::tr("Not connected"), Words::tr("Needs password"), Words::tr("Connecting…"),
                    Words::tr("No signal"),     Words::tr("Live"),           Words::tr("Silent")}
      .at(static_cast<std::size_t>(condition));
}

QColor condition_colour(InputCondition condition) {
  return std::array{theme::kDim, theme::kError, theme::kWarning, theme::kError, theme::kGood, theme::kError}
      .at(static_cast<std::size_t>(condition));
}

QString input_details(const Document& document, int source) {
  const InputState& state = document.live().input(source);
  QStringList lines{input_name(document.project().sources.at(source))};
  if (!state.error.empty()) lines << theme::sentence(QString::fromStdString(state.error));
  if (state.info) {
    lines << Words::tr("%1, decoded by %2")
                 .arg(QString::fromStdString(state.info->codec), QString::fromStdString(state.decoder.name))
          << Words::tr("Pictures dropped: %1. Late: %2. Reconnections: %3.")
                 .arg(state.dropped)
                 .arg(state.late)
                 .arg(state.reconnections)
          << Words::tr("Its clock drifts by %1 ppm.").arg(std::lround(state.drift_ppm));
  }
  if (state.phase == InputPhase::live && state.delay_seconds < 0)
    lines << Words::tr("Its pictures come too late: raise the buffer.");
  return lines.join('\n');
}

QString input_name(const Source& source) {
  return QString::fromStdString(name_of_input(source));
}

QString cameras_of(const Document& document, const std::vector<int>& sources) {
  const std::vector<Camera>& cameras = document.project().cameras;
  QStringList numbers;
  for (int i = 0; i < std::ssize(cameras); ++i) {
    if (std::ranges::count(sources, cameras[i].source) > 0) numbers << QString::number(i);
  }
  return (numbers.size() == 1 ? Words::tr("Camera %1") : Words::tr("Cameras %1")).arg(numbers.join(", "));
}

QString outlet_text(const OutletStatus& status) {
  switch (status.phase) {
    case OutletPhase::connecting: return Words::tr("Connecting…");
    case OutletPhase::retrying: return Words::tr("Trying again…");
    case OutletPhase::closing: return Words::tr("Finishing…");
    case OutletPhase::closed: return Words::tr("Ended");
    case OutletPhase::sending: break;
  }
  const QString text = Words::tr("Sending · %1 Mbit/s").arg(megabits_text(status.kilobits_per_second));
  return status.dropped == 0 ? text : Words::tr("%1 · %2 dropped").arg(text).arg(status.dropped);
}

QColor outlet_colour(const OutletStatus& status) {
  constexpr double kSlowBacklogSeconds = 1;
  switch (status.phase) {
    case OutletPhase::connecting: return theme::kWarning;
    case OutletPhase::retrying: return theme::kError;
    case OutletPhase::sending:
      return status.backlog_seconds > kSlowBacklogSeconds ? theme::kWarning : theme::kGood;
    default: return theme::kDim;
  }
}

QString megabits_text(double kilobits) {
  return QString::number(kilobits / 1000, 'f', kilobits < 1000 ? 2 : 1);
}

QString clock_text(double seconds) {
  const auto whole = static_cast<int>(seconds);
  return QString::asprintf("%02d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60);
}

QString bytes_text(std::int64_t bytes) {
  return QLocale(QLocale::English).formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

}  // namespace seamline

#include "ui/live_panel/health_lanes.h"

#include <QPainter>
#include <algorithm>

#include "app/document/document.h"
#include "app/document/live_session.h"
#include "ui/live_panel/live_text.h"
#include "ui/viewport/camera_colour.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

using Health = HealthLanes::Health;

constexpr int kSamples = std::chrono::minutes(2) / LiveSession::kPollInterval;
constexpr int kLabelWidth = 14;

Health health_of(InputCondition condition) {
  if (condition == InputCondition::waiting || condition == InputCondition::connecting) return Health::off;
  return condition == InputCondition::live ? Health::good : Health::down;
}

}  // namespace

HealthLanes::HealthLanes(const Document& document) : document_(document) {
  setObjectName("health");
  setAccessibleName(tr("The last two minutes"));
  setToolTip(
      theme::tooltip(tr("The last two minutes: a line for each input, and the lowest for what you send. "
                        "Amber is for pictures that were dropped or late, and red for none at all.")));
  setFixedHeight(40);
  connect(&document.live(), &LiveSession::polled, this, &HealthLanes::sample);
  connect(&document.live(), &LiveSession::rig_changed, this, [this] {
    lanes_.clear();
    update();
  });
}

void HealthLanes::Lane::add(Health health, std::int64_t lost_now) {
  const bool losing = std::exchange(lost, lost_now) < lost_now;
  history.push_back(health == Health::good && losing ? Health::dropping : health);
  if (history.size() > kSamples) history.pop_front();
}

void HealthLanes::sample() {
  const LiveSession& live = document_.live();
  const std::size_t sources = document_.project().sources.size();
  if (lanes_.size() != sources + 1) lanes_.assign(sources + 1, {});
  for (int i = 0; i < static_cast<int>(sources); ++i)
    lanes_[i].add(health_of(condition_of(document_, i)), live.input(i).dropped + live.input(i).late);

  Health sent = Health::off;
  std::int64_t lost = live.show().dropped;
  for (const OutputStatus& output : live.show().outputs) {
    if (output.phase == OutletPhase::sending) sent = std::max(sent, Health::good);
    if (output.phase == OutletPhase::retrying) sent = Health::down;
    lost += output.dropped;
  }
  lanes_.back().add(sent, lost);
  update();
}

void HealthLanes::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const std::array colours{theme::kCanvas, theme::kGood.darker(190), theme::kWarning, theme::kError};
  const std::vector<Camera>& cameras = document_.project().cameras;
  const int count = std::max<int>(lanes_.size(), 1);
  // The outputs' lane stands a little apart.
  const double pitch = (height() - 2.0) / count;
  const double step = (width() - kLabelWidth) / static_cast<double>(kSamples);
  for (int i = 0; i < std::ssize(lanes_); ++i) {
    const bool is_output = i == count - 1;
    const double top = std::round(i * pitch) + (is_output ? 3 : 0);
    const double thickness = std::max(std::floor(pitch) - 2, 1.0);
    const auto camera = std::ranges::find(cameras, i, &Camera::source);
    painter.fillRect(QRectF(0, top, kLabelWidth - 4, thickness),
                     is_output || camera == cameras.end()
                         ? theme::kDim
                         : camera_colour(static_cast<int>(camera - cameras.begin())));
    painter.fillRect(QRectF(kLabelWidth, top, width(), thickness), theme::kCanvas);
    const std::deque<Health>& history = lanes_[i].history;
    for (auto run = history.begin(); run != history.end();) {
      const auto end = std::find_if(run, history.end(), [&](Health health) { return health != *run; });
      const double left = width() - step * static_cast<double>(history.end() - run);
      painter.fillRect(QRectF(left, top, step * static_cast<double>(end - run), thickness),
                       colours.at(static_cast<std::size_t>(*run)));
      run = end;
    }
  }
}

}  // namespace seamline

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

#include "app/document/edits/live_edits.h"
#include "app/document/job_runner.h"
#include "app/document/live_session.h"
#include "app/document/paths.h"
#include "app/document/timecode.h"
#include "ui/format_panel/format_text.h"
#include "ui/format_panel/sections.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

bool is_kind(const Source& source, LiveKind kind) {
  return source.live && source.live->kind == kind;
}

/// A device's formats, sizes and rates. It asks the device for them only once the user has connected to it.
class DeviceRows : public QObject {
  Q_DECLARE_TR_FUNCTIONS(DeviceRows)

 public:
  DeviceRows(Panel& panel, const FormatScope& scope, Section* section, JobRunner& jobs)
      : QObject(&panel), panel_(panel), scope_(scope), section_(section), jobs_(jobs) {
    name_->setObjectName("device name");
    section->add(name_);
    panel.on_refresh([this](const Project& project) { follow(scope_.source(project)); });
    add_choice<std::string>(
        tr("Capture as"),
        tr("Several cameras fit on one USB bus only if they compress, as with Motion-JPEG."),
        [](const CaptureDevice& device, const CaptureMode&) {
          Offers<std::string> offers{{tr("Automatic"), ""}};
          for (const CaptureFormat& format : device.formats)
            offers.emplace_back(QString::fromStdString(format.description + " (" + format.code + ")"),
                                format.code);
          return offers;
        },
        &CaptureMode::code);
    add_choice<std::optional<Size>>(
        tr("Size"), tr("The calibration follows, as long as the camera sees as much at each size."),
        [](const CaptureDevice& device, const CaptureMode& mode) {
          Offers<std::optional<Size>> offers{{tr("Automatic"), std::nullopt}};
          for (const Size size : sizes_offered(device, mode)) offers.emplace_back(size_text(size), size);
          return offers;
        },
        &CaptureMode::size);
    add_choice<std::optional<Rational>>(
        tr("Rate"), tr("Give every camera the same."),
        [](const CaptureDevice& device, const CaptureMode& mode) {
          Offers<std::optional<Rational>> offers{{tr("Automatic"), std::nullopt}};
          for (const Rational rate : rates_offered(device, mode))
            offers.emplace_back(tr("%1 fps").arg(rate_text(rate)), rate);
          return offers;
        },
        &CaptureMode::rate);
  }

 private:
  template <class T>
  using Offers = std::vector<std::pair<QString, T>>;

  /// Null if the source is no device, or one that has not answered.
  [[nodiscard]] const CaptureDevice* device_of(const Source& source) const {
    const auto found = devices_.find(source.files.front());
    return is_kind(source, LiveKind::device) && found != devices_.end() ? &found->second : nullptr;
  }

  void follow(const Source& source) {
    const bool is_device = is_kind(source, LiveKind::device);
    name_->setVisible(is_device);
    if (!is_device) return;
    const LiveSession& live = panel_.document().live();
    const bool allowed = live.is_allowed(source);
    const CaptureDevice* device = device_of(source);
    name_->setText(device != nullptr ? QString::fromStdString(
                                           device->name + (device->error.empty() ? "" : ": " + device->error))
                   : !allowed         ? tr("Connect to see what this camera offers.")
                   : asked_.isValid() ? tr("This camera is not plugged in.")
                                      : tr("Asking the camera…"));
    constexpr int kAskAgainMs = 3000;
    if (device == nullptr && allowed && !asking_ && (!asked_.isValid() || asked_.hasExpired(kAskAgainMs)))
      ask(live);
  }

  void ask(const LiveSession& live) {
    using Devices = std::map<std::filesystem::path, CaptureDevice>;
    const auto find = [list = live.list_devices, project = panel_.document().snapshot()](const Progress&) {
      Devices found;
      for (const CaptureDevice& device : list()) {
        for (const Source& source : project->sources) {
          std::error_code missing;
          if (is_kind(source, LiveKind::device) &&
              (source.files.front() == device.path || equivalent(source.files.front(), device.path, missing)))
            found[source.files.front()] = device;
        }
      }
      return found;
    };
    asking_ = true;
    const Job* job = jobs_.start({}, find, this, [this](Devices found) { devices_ = std::move(found); });
    connect(job, &Job::ended, this, [this] {
      asking_ = false;
      asked_.start();
      panel_.refresh();
    });
  }

  template <class T>
  void add_choice(const QString& label, const QString& tooltip,
                  const std::function<Offers<T>(const CaptureDevice&, const CaptureMode&)>& offer,
                  T CaptureMode::*part) {
    const auto offers = std::make_shared<Offers<T>>();
    const auto chosen = [=, this](const Project& project) {
      const auto found = std::ranges::find(*offers, capture_mode(scope_.source(project)).*part,
                                           &std::pair<QString, T>::second);
      return found == offers->end() ? -1 : static_cast<int>(found - offers->begin());
    };
    QComboBox* box =
        panel_.add_choice(section_, label, tooltip, {}, chosen, [=, this](Project& project, int item) {
          for (const int index : scope_.reached(project)) {
            const CaptureDevice* device = device_of(project.sources[index]);
            if (device == nullptr) continue;
            CaptureMode mode = capture_mode(project.sources[index]);
            mode.*part = offers->at(item).second;
            set_capture_mode(project, index, *device, mode);
          }
        });
    panel_.on_refresh([=, this](const Project& project) {
      const Source& source = scope_.source(project);
      const CaptureDevice* device = device_of(source);
      box->parentWidget()->setVisible(device != nullptr);
      if (device == nullptr) return;
      const Offers<T> now = offer(*device, capture_mode(source));
      if (std::exchange(*offers, now) == now) return;
      box->clear();
      for (const auto& each : now) box->addItem(each.first);
      box->setCurrentIndex(chosen(project));
    });
  }

  Panel& panel_;
  const FormatScope& scope_;
  Section* section_;
  JobRunner& jobs_;
  QLabel* name_ = theme::paragraph({}, "");
  std::map<std::filesystem::path, CaptureDevice> devices_;  ///< By the project's names for them.
  bool asking_ = false;
  QElapsedTimer asked_;
};

}  // namespace

void add_live_section(Panel& panel, const FormatScope& scope, JobRunner& jobs,
                      const std::function<void(int)>& change_address) {
  Section* section = panel.add_section(Panel::tr("Live camera"));
  panel.show_when(section, [&scope](const Project& project) { return scope.source(project).has_address(); });
  QLabel* address = theme::paragraph();
  address->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QPushButton* change = theme::button(
      Panel::tr("Change…"), Panel::tr("Another address or password. The calibration and the masks stay."));
  change->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
  QObject::connect(change, &QPushButton::clicked, &panel, [&panel, change_address] {
    change_address(panel.camera(panel.document().project()).source);
  });
  section->add(side_by_side({address, change}));

  QCheckBox* udp = tick_box(
      Panel::tr("Receive over UDP"),
      Panel::tr(
          "For a camera that cannot use TCP. Lost packets smear the picture. While it is connected, UDP "
          "ports are open on every network interface of this computer."));
  section->add(udp);
  const auto is_rtsp = [](const Source& source) {
    return source.has_address() && to_text(source.files.front()).startsWith("rtsp:");
  };
  QObject::connect(udp, &QCheckBox::clicked, &panel, [&panel, &scope, is_rtsp](bool on) {
    panel.document().edit(Panel::tr("RTSP transport"), [&](Project& project) {
      for (const int index : scope.reached(project)) {
        if (is_rtsp(project.sources[index])) project.sources[index].live->udp = on;
      }
    });
  });
  panel.on_refresh([=, &scope](const Project& project) {
    const Source& source = scope.source(project);
    address->setText(to_text(source.files.front()));
    udp->setVisible(is_rtsp(source));
    udp->setChecked(source.live && source.live->udp);
  });
  new DeviceRows(panel, scope, section, jobs);
}

}  // namespace seamline

#include "ui/window/preferences.h"

#include <QComboBox>
#include <QCoreApplication>
#include <QFormLayout>
#include <QLabel>
#include <QSettings>
#include <QSpinBox>
#include <algorithm>

#include "app/preview/preview.h"
#include "ui/widgets/form_dialog.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr int kMostCacheMebibytes = 1 << 18;

/// In the order of their values.
const QStringList kDevices{"auto", "cpu"};
const QStringList kQualities{"auto", "full", "draft"};

template <class Enum>
Enum choice_at(const QString& key, const QStringList& names) {
  return static_cast<Enum>(std::max<qsizetype>(names.indexOf(QSettings().value(key).toString()), 0));
}

class PreferencesDialog : public FormDialog {
  Q_DECLARE_TR_FUNCTIONS(PreferencesDialog)

 public:
  PreferencesDialog(QWidget* parent, const Preferences& now)
      : FormDialog(parent, tr("Preferences"), tr("Save")) {
    add_choice(device_, tr("Device"), {tr("The GPU, if there is one"), tr("The CPU")},
               static_cast<int>(now.device),
               tr("What stitches and decodes. A change holds from the next start."));
    add_choice(quality_, tr("Preview quality"), {tr("Automatic"), tr("Full"), tr("Draft")},
               static_cast<int>(now.quality),
               tr("While playing, Automatic gives up sharpness to keep the frame rate, and Full drops frames "
                  "instead. "
                  "A paused picture is always sharp."));
    cache_->setRange(0, kMostCacheMebibytes);
    cache_->setSingleStep(256);
    cache_->setSuffix(tr(" MiB"));
    cache_->setValue(now.cache_mebibytes);
    add_row(tr("Scrub cache"), cache_);
    explain(tr("Decoded pictures around the playhead, kept in the device's memory for stepping back."));
  }

  [[nodiscard]] Preferences chosen() const {
    return {static_cast<DeviceChoice>(device_->currentIndex()), cache_->value(),
            static_cast<PreviewQuality>(quality_->currentIndex())};
  }

 private:
  void add_choice(QComboBox* box, const QString& label, const QStringList& items, int index,
                  const QString& meaning) {
    box->addItems(items);
    box->setCurrentIndex(index);
    add_row(label, box);
    explain(meaning);
  }
  void explain(const QString& meaning) {
    QLabel* label = theme::paragraph(meaning);
    label->setMinimumWidth(420);  // by which the dialog reckons its height
    label->setContentsMargins(0, 0, 0, 10);
    form().addRow(QString(), label);
  }

  QComboBox* device_ = new QComboBox;
  QComboBox* quality_ = new QComboBox;
  QSpinBox* cache_ = new QSpinBox;
};

}  // namespace

Preferences Preferences::load() {
  bool is_number = false;
  const int cache = QSettings().value("preferences/cache_mebibytes").toInt(&is_number);
  return {choice_at<DeviceChoice>("preferences/device", kDevices),
          is_number ? std::clamp(cache, 0, kMostCacheMebibytes) : static_cast<int>(kDefaultCacheBytes >> 20U),
          choice_at<PreviewQuality>("preferences/quality", kQualities)};
}

void Preferences::save() const {
  QSettings settings;
  settings.setValue("preferences/device", kDevices.at(static_cast<int>(device)));
  settings.setValue("preferences/cache_mebibytes", cache_mebibytes);
  settings.setValue("preferences/quality", kQualities.at(static_cast<int>(quality)));
}

void Preferences::apply_to(Preview& preview) const {
  preview.set_cache_bytes(static_cast<std::size_t>(cache_mebibytes) << 20U);
  preview.set_quality(quality);
}

bool edit_preferences(QWidget* parent) {
  PreferencesDialog dialog(parent, Preferences::load());
  return dialog.run([&] { dialog.chosen().save(); });
}

}  // namespace seamline

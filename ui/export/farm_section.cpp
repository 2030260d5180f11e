#include "ui/export/farm_section.h"

#include <QComboBox>
#include <QLineEdit>
#include <QProcess>
#include <QSettings>
#include <QSpinBox>
#include <QStandardPaths>

#include "compute/jobs/farm/slurm.h"
#include "ui/widgets/panel.h"

namespace seamline {

bool FarmSection::is_offered() {
  return !QStandardPaths::findExecutable("sbatch").isEmpty();
}

FarmSection::FarmSection(Panel& panel, Section& section, const std::function<bool()>& applies)
    : place_(new QComboBox), chunks_(new QSpinBox), options_(new QLineEdit) {
  constexpr int kUsualChunks = 16;
  const QSettings settings;
  place_->addItems({tr("This computer"), tr("The Slurm farm")});
  chunks_->setRange(1, 10'000);
  chunks_->setValue(settings.value("farm/chunks", kUsualChunks).toInt());
  options_->setPlaceholderText("--partition=render --cpus-per-task=16 --time=2:00:00");
  options_->setText(settings.value("farm/sbatch").toString());
  chosen_ = [applies, place = place_] { return applies() && place->currentIndex() == 1; };

  panel.show_when(
      section.add_row(tr("Render on"), place_,
                      tr("The farm's nodes must see the footage, the output's folder and Seamline "
                         "itself, under the same paths.")),
      [applies](const Project&) { return applies(); });
  for (QWidget* row : {section.add_row(tr("Chunks"), chunks_, tr("How many jobs share the frames.")),
                       section.add_row(tr("Options"), options_, tr("For sbatch, as on its command line."))}) {
    panel.show_when(row, [chosen = chosen_](const Project&) { return chosen(); });
  }
  QObject::connect(place_, &QComboBox::currentIndexChanged, &panel, &Panel::refresh);
}

std::optional<FarmOptions> FarmSection::take() const {
  if (!chosen_()) return std::nullopt;
  chunks_->interpretText();
  FarmOptions farm{.chunks = chunks_->value()};
  for (const QString& word : QProcess::splitCommand(options_->text()))
    farm.sbatch.push_back(word.toStdString());
  slurm::check_options(farm.sbatch);
  QSettings settings;
  settings.setValue("farm/chunks", farm.chunks);
  settings.setValue("farm/sbatch", options_->text());
  return farm;
}

}  // namespace seamline

#pragma once

#include <QCoreApplication>
#include <functional>
#include <optional>

#include "compute/jobs/farm/farm_options.h"

class QComboBox;
class QLineEdit;
class QSpinBox;

namespace seamline {

class Panel;
class Section;

/// The export dialog's choice between this computer and Slurm.
class FarmSection {
  Q_DECLARE_TR_FUNCTIONS(FarmSection)

 public:
  /// Whether this computer can submit to Slurm.
  [[nodiscard]] static bool is_offered();

  /// Adds its rows, which the panel owns.
  FarmSection(Panel& panel, Section& section, const std::function<bool()>& applies);

  /// Nothing for this computer. It keeps the choices for the next export. Throws Error if sbatch may not be
  /// given those options.
  [[nodiscard]] std::optional<FarmOptions> take() const;

 private:
  std::function<bool()> chosen_;
  QComboBox* place_;
  QSpinBox* chunks_;
  QLineEdit* options_;
};

}  // namespace seamline

#pragma once

#include <QObject>
#include <QString>
#include <vector>

#include "compute/compose/assets.h"

namespace seamline {

class JobRunner;

/// Learns, off the GUI thread, what the files of overlays and looks hold.
class OverlayFiles : public QObject {
  Q_OBJECT

 public:
  struct Facts {
    Size size;      ///< Of an overlay; empty until it has been read, or if it cannot be.
    QString error;  ///< Why it cannot be used.
  };

  OverlayFiles(JobRunner& jobs, std::shared_ptr<Device> device, QObject* parent);

  /// Starts reading files that are new or have changed, and forgets the rest.
  void follow(const Project& project);
  [[nodiscard]] Facts facts(const AssetName& name) const;

 signals:
  void changed();

 private:
  struct Entry {
    AssetName name;
    Asset::Stamp stamp;
    Facts facts;
  };
  void read(const Entry& entry);

  JobRunner& jobs_;
  std::shared_ptr<Device> device_;
  std::vector<Entry> entries_;
};

/// The picture that was last chosen for a nadir patch, or else the plain disc.
[[nodiscard]] std::filesystem::path usual_nadir_picture();
void remember_nadir_picture(const std::filesystem::path& file);

}  // namespace seamline

#include "ui/overlay_panel/overlay_files.h"

#include <QFileInfo>
#include <QSettings>
#include <algorithm>

#include "app/document/job_runner.h"
#include "app/document/paths.h"
#include "compute/compose/plain_disc.h"

namespace seamline {
namespace {

constexpr auto kNadirSetting = "overlays/nadir";

}  // namespace

OverlayFiles::OverlayFiles(JobRunner& jobs, std::shared_ptr<Device> device, QObject* parent)
    : QObject(parent), jobs_(jobs), device_(std::move(device)) {}

void OverlayFiles::follow(const Project& project) {
  std::vector<AssetName> names;
  if (!project.look.file.empty()) names.push_back(asset_name(project.look));
  for (const Overlay& overlay : project.overlays) names.push_back(asset_name(overlay));
  std::erase_if(entries_, [&](const Entry& entry) {
    return std::ranges::count(names, entry.name) == 0 || entry.stamp != stamp_of(entry.name);
  });
  for (const AssetName& name : names) {
    if (std::ranges::count(entries_, name, &Entry::name) == 0)
      read(entries_.emplace_back(Entry{name, stamp_of(name)}));
  }
}

void OverlayFiles::read(const Entry& entry) {
  const auto work = [device = device_, name = entry.name](const Progress&) {
    const auto asset = load_asset(device, name);
    return Facts{asset->size, QString::fromStdString(asset->error)};
  };
  jobs_.start({}, work, this, [this, entry](Facts facts) {
    const auto found = std::ranges::find(entries_, entry.name, &Entry::name);
    if (found == entries_.end() || found->stamp != entry.stamp) return;
    found->facts = std::move(facts);
    emit changed();
  });
}

OverlayFiles::Facts OverlayFiles::facts(const AssetName& name) const {
  const auto found = std::ranges::find(entries_, name, &Entry::name);
  return found == entries_.end() ? Facts() : found->facts;
}

std::filesystem::path usual_nadir_picture() {
  const QString last = QSettings().value(kNadirSetting).toString();
  return QFileInfo(last).isFile() ? to_path(last) : kPlainDisc;
}

void remember_nadir_picture(const std::filesystem::path& file) {
  QSettings().setValue(kNadirSetting, to_text(file));
}

}  // namespace seamline

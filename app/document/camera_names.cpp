#include "app/document/camera_names.h"

#include <QObject>
#include <algorithm>

#include "app/document/paths.h"
#include "compute/jobs/takes/cards.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;

/// The file's folder at the level where its path parts from that of its nearest neighbour's; empty if that is
/// not needed, or the files lie together.
QString card_of(const Project& project, const fs::path& file) {
  const std::string& own = file.native();
  const fs::path name = file.filename();
  bool has_namesake = false;
  std::optional<std::size_t> shared;
  for (const Source& source : project.sources) {
    const fs::path& other = source.files.front();
    if (source.has_address() || other.native() == own) continue;
    has_namesake = has_namesake || other.filename() == name;
    const auto parting =
        static_cast<std::size_t>(std::ranges::mismatch(own, other.native()).in1 - own.begin());
    if (own.find('/', parting) != std::string::npos) shared = std::max(shared.value_or(0), parting);
  }
  if (!shared || !(has_namesake || lies_on_card(file))) return {};
  const std::size_t start = *shared == 0 ? 0 : own.rfind('/', *shared - 1) + 1;
  return to_text(own.substr(start, own.find('/', *shared) - start));
}

}  // namespace

QString camera_name(const Project& project, int camera) {
  const int index = project.cameras.at(camera).source;
  const Source& source = project.sources.at(index);
  const fs::path& file = source.files.front();
  if (source.has_address()) return to_text(file).section("://", -1);
  QString name = to_text(file.filename());
  if (source.files.size() > 1) name += QString(" +%1").arg(source.files.size() - 1);
  if (const QString card = card_of(project, file); !card.isEmpty()) name = card + " · " + name;
  const auto shares_file = [&](const Camera& other) {
    return project.sources[other.source].files == source.files;
  };
  if (std::ranges::count_if(project.cameras, shares_file) == 1) return name;
  const auto lens = std::count_if(project.cameras.begin(), project.cameras.begin() + camera + 1, shares_file);
  return QObject::tr("%1 · lens %2").arg(name, QString::number(lens));
}

}  // namespace seamline

#include "compute/project/respell.h"

#include <fmt/format.h>
#include <glib.h>

#include <map>
#include <memory>
#include <utility>

namespace seamline {
namespace {

namespace fs = std::filesystem;

std::string taken(gchar* text) {
  const std::unique_ptr<gchar, decltype(&g_free)> owner(text, g_free);
  return text == nullptr ? "" : text;
}

/// Empty if the name is not text.
std::string folded(std::string name) {
  if (g_utf8_validate(name.c_str(), -1, nullptr) == FALSE)
    name = taken(g_convert(name.c_str(), -1, "UTF-8", "WINDOWS-1252", nullptr, nullptr, nullptr));
  return taken(g_utf8_normalize(taken(g_utf8_casefold(name.c_str(), -1)).c_str(), -1, G_NORMALIZE_NFD));
}

bool is_there(const fs::path& path) {
  std::error_code error;
  return exists(symlink_status(path, error));
}

/// Lists each folder once, however many files are missing from it.
class Speller {
 public:
  /// Each part as the disk has it, up to the first that it lacks, such as the pattern of a sequence.
  fs::path respelled(const fs::path& file) {
    if (is_there(file)) return file;
    fs::path path;
    bool lost = false;
    for (const fs::path& part : file) {
      if (lost || is_there(path / part)) {
        path /= part;
        continue;
      }
      const std::string key = folded(part);
      const Names& names = names_in(path);
      lost = key.empty() || names.count(key) != 1;
      path /= lost ? part : names.find(key)->second;
    }
    return path;
  }

 private:
  using Names = std::multimap<std::string, fs::path>;

  const Names& names_in(const fs::path& folder) {
    const auto [place, is_new] = folders_.try_emplace(folder);
    if (!is_new) return place->second;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != end(entry); entry.increment(error))
      place->second.emplace(folded(entry->path().filename()), entry->path().filename());
    return place->second;
  }

  std::map<fs::path, Names> folders_;
};

}  // namespace

void respell_missing_footage(Project& project, std::vector<std::string>& notes) {
  Speller speller;
  bool noted = false;
  for (Source& source : project.sources) {
    if (source.has_address()) continue;
    for (fs::path& file : source.files) {
      fs::path found = speller.respelled(file);
      if (found == file) continue;
      if (!std::exchange(noted, true)) {
        notes.push_back(fmt::format(
            "Names that differ only in case, or in how accents are stored, are taken as the same: {}.",
            found.string()));
      }
      file = std::move(found);
    }
  }
}

}  // namespace seamline

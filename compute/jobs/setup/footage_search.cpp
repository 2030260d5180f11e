#include "compute/jobs/setup/footage_search.h"

#include <strings.h>

#include <algorithm>

namespace seamline {
namespace {

namespace fs = std::filesystem;

bool same_name(const fs::path& a, const fs::path& b) {
  return strcasecmp(a.c_str(), b.c_str()) == 0;
}

/// A camera's own folder holds one file, or pictures named by their numbers, and perhaps its mask.
fs::path footage_in(const fs::path& folder) {
  std::vector<fs::path> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != end(entry); entry.increment(error)) {
    const fs::path name = entry->path().filename();
    if (name.stem() != "mask" && !name.native().starts_with('.')) names.push_back(name);
  }
  if (names.size() < 2) return names.empty() ? folder : folder / names.front();
  const fs::path first =
      std::ranges::min(names, {}, [](const fs::path& name) { return name.native().size(); });
  return folder / fmt::format("%0{}d{}", first.stem().native().size(), first.extension().string());
}

struct Find {
  std::size_t source;
  std::vector<fs::path> files;
  int likeness;
};

/// The source's files, if `entry` stands for them.
std::optional<Source> found_at(Source source, const fs::directory_entry& entry) {
  const fs::path name = source.files.front().filename();
  const fs::path& path = entry.path();
  std::error_code error;
  const bool is_folder = entry.is_directory(error);
  const bool named = same_name(path.filename(), name);
  if (is_folder ? name.native().find('%') != std::string::npos : named) {
    for (fs::path& file : source.files) file = (is_folder ? path : path.parent_path()) / file.filename();
    if (!is_folder) source.files.front() = path;
    return is_present(source) ? std::optional(source) : std::nullopt;
  }
  if (name.has_extension() || (is_folder ? !named : !same_name(path.stem(), name))) return std::nullopt;
  source.files = {is_folder ? footage_in(path) : path};
  return info_of(source) ? std::optional(source) : std::nullopt;
}

std::vector<Find> find_all(const std::vector<Source>& sources, const fs::path& folder, SearchDepth depth,
                           const Progress& progress) {
  constexpr int kMostEntries = 200'000;
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (!is_present(sources[i])) missing.push_back(i);
  }
  std::vector<Find> finds;
  const auto consider = [&](const fs::directory_entry& entry) {
    for (const std::size_t i : missing) {
      const std::optional<Source> found = found_at(sources[i], entry);
      if (found && std::ranges::count(sources, found->files, &Source::files) == 0)
        finds.push_back({i, found->files, shared_folders(sources[i].files.front(), found->files.front())});
    }
  };
  std::error_code error;
  consider(fs::directory_entry(folder.has_filename() ? folder : folder.parent_path(), error));
  int count = 0;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
       !error && entry != end(entry); entry.increment(error)) {
    progress.check();
    if (depth == SearchDepth::top || entry->path().filename().native().starts_with('.'))
      entry.disable_recursion_pending();
    if (depth == SearchDepth::all && ++count > kMostEntries)
      throw Error("{} holds over {} files; choose a folder nearer to the footage", folder.string(),
                  kMostEntries);
    consider(*entry);
  }
  return finds;
}

}  // namespace

bool is_present(const Source& source) {
  if (source.has_address()) return true;
  try {
    const std::vector<fs::path> files = files_of(source);
    return !files.empty() &&
           std::ranges::all_of(files, [](const fs::path& file) { return is_regular_file(file); });
  } catch (const std::runtime_error&) {
    return false;
  }
}

std::optional<SourceInfo> info_of(const Source& source) {
  try {
    return probe(source);
  } catch (const Error&) {
    return std::nullopt;  // Whatever needs the footage says why it cannot be read.
  }
}

int shared_folders(const fs::path& a, const fs::path& b) {
  const fs::path above_a = a.parent_path();
  const fs::path above_b = b.parent_path();
  return above_a.has_filename() && same_name(above_a.filename(), above_b.filename())
             ? 1 + shared_folders(above_a, above_b)
             : 0;
}

std::vector<std::string> search_folder(std::vector<Source>& sources, const fs::path& folder,
                                       SearchDepth depth, const Progress& progress) {
  const std::vector<Source> before = sources;
  const std::vector<Find> finds = find_all(before, folder, depth, progress);
  std::vector<std::string> notes;
  for (const Find& find : finds) {
    // Another file for this source, or another source for this file.
    const bool rivalled = std::ranges::any_of(finds, [&](const Find& other) {
      const bool same_source = before[other.source].files == before[find.source].files;
      return same_source != (other.files == find.files) && other.likeness >= find.likeness;
    });
    if (!rivalled) sources[find.source].files = find.files;
  }
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (sources[i] != before[i] || std::ranges::count(finds, i, &Find::source) == 0) continue;
    notes.push_back(fmt::format("The names do not settle which file is {}; point at the file itself.",
                                before[i].files.front().string()));
  }
  return notes;
}

}  // namespace seamline

#include "compute/jobs/takes/cards.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <regex>
#include <set>

#include "compute/core/text.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostFolders = 20'000;
constexpr std::size_t kMostVideos = 5000;

bool in_natural_order(const fs::path& a, const fs::path& b) {
  return strverscmp(lower_case(a.string()).c_str(), lower_case(b.string()).c_str()) < 0;
}

/// The folders that cameras make on their cards.
bool is_card_structure(const fs::path& folder) {
  static const std::regex names("dcim|private|m4root|xdroot|avchd|mp_root|1[0-2][0-9][_a-z][_a-z0-9]{4}");
  return std::regex_match(lower_case(folder.filename().string()), names);
}

bool is_left_out(const fs::path& folder) {
  static const std::regex names(
      R"([.$@].*|prox(y|ies)([ _]media)?|sub|thmbnl|misc|system volume information)");
  return std::regex_match(lower_case(folder.filename().string()), names);
}

bool is_original_video(const fs::path& file) {
  static const std::regex proxies(R"(\..*|lrv_.*|.*[ _.-]proxy|preview)");
  if (std::ranges::count(kVideoExtensions, lower_case(file.extension().string())) == 0) return false;
  const std::string stem = lower_case(file.stem().string());
  // The exports of an earlier run lie beside their projects.
  std::error_code error;
  return !std::regex_match(stem, proxies) &&
         !(stem.starts_with("take-") &&
           exists(file.parent_path() / (stem.substr(0, stem.find('-', stem.find('-') + 1)) + ".seamline"),
                  error));
}

struct Folder {
  fs::path path;
  bool is_card = false;
  std::vector<fs::path> files;
};

class Walker {
 public:
  Walker(std::vector<std::string>& notes, const Progress& progress) : notes_(notes), progress_(progress) {}

  /// Each card, and each other folder that holds videos.
  std::vector<Folder> walk(const fs::path& root) {
    found_.clear();
    fs::path card = root;
    for (fs::path above = root; above.has_relative_path() && is_card_structure(above);)
      card = above = above.parent_path();
    visit(root, card, card != root);
    const auto top = std::ranges::find(found_, root, &Folder::path);
    if (top == found_.end() || found_.size() == 1 || top->is_card) return found_;
    // Either the videos at the top are the footage, or they are strays beside the cameras' folders.
    const bool strays =
        std::ranges::any_of(found_, &Folder::is_card) || (top->files.size() == 1 && found_.size() > 2);
    notes_.push_back(root.string() + (strays ? ": the videos beside the cameras' folders are left out"
                                             : ": it holds videos itself, so its folders are left out"));
    std::erase_if(found_, [&](const Folder& folder) { return (folder.path == root) == strays; });
    return found_;
  }

 private:
  void visit(const fs::path& folder, const fs::path& owner, bool on_card) {
    std::error_code error;
    if (!visited_.insert(weakly_canonical(folder, error)).second) return;
    if (visited_.size() > kMostFolders)
      throw Error("{} lies among over {} folders; choose the cameras' own", folder.string(), kMostFolders);
    std::vector<fs::path> entries;
    for (fs::directory_iterator entry(folder, error); !error && entry != end(entry); entry.increment(error)) {
      progress_.check();
      std::error_code ignored;
      if (entry->is_directory(ignored) || is_original_video(entry->path())) entries.push_back(entry->path());
    }
    if (error) notes_.push_back(fmt::format("cannot read {}: {}", folder.string(), error.message()));
    std::ranges::sort(entries, in_natural_order);
    for (const fs::path& entry : entries) {
      if (!is_directory(entry, error)) {
        add(entry, owner, on_card);
      } else if (!is_left_out(entry)) {
        const bool card = on_card || is_card_structure(entry);
        visit(entry, card ? owner : entry, card);
      }
    }
  }

  void add(const fs::path& file, const fs::path& owner, bool on_card) {
    if (++videos_ > kMostVideos)
      throw Error("{} lies among over {} videos; choose one shoot's folders", file.string(), kMostVideos);
    auto folder = std::ranges::find(found_, owner, &Folder::path);
    if (folder == found_.end()) folder = found_.insert(folder, {owner});
    folder->is_card = folder->is_card || on_card;
    folder->files.push_back(file);
  }

  std::vector<std::string>& notes_;
  const Progress& progress_;
  std::vector<Folder> found_;
  std::set<fs::path> visited_;
  std::size_t videos_ = 0;
};

/// "cam2" of day1/cam2/clips; empty if no folder is named like that.
std::string camera_named_in(const fs::path& folder) {
  static const std::regex names("(cam|camera|gopro)([ _-]?[0-9]+|[ _-]?[a-z])");
  for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
    const std::string name = lower_case(above.filename().string());
    if (name != "cams" && name != "cameras" && name != "gopros" && std::regex_match(name, names))
      return above.filename().string();
  }
  return {};
}

/// A bin for each folder, or for each camera if the folders name those, as over several days.
std::vector<Bin> bins_of(const std::vector<Folder>& folders) {
  std::set<std::string> cameras;
  for (const Folder& folder : folders) cameras.insert(lower_case(camera_named_in(folder.path)));
  const bool named = cameras.size() > 1 && !cameras.contains("");
  std::vector<Bin> bins;
  for (const Folder& folder : folders) {
    const fs::path own = folder.path.filename();
    const bool alone =
        std::ranges::count(folders, own, [](const Folder& other) { return other.path.filename(); }) == 1;
    const std::string name = named ? camera_named_in(folder.path)
                                   : (alone ? own : folder.path.parent_path().filename() / own).string();
    auto bin = named ? std::ranges::find(bins, lower_case(name),
                                         [](const Bin& other) { return lower_case(other.name); })
                     : bins.end();
    if (bin == bins.end()) bin = bins.insert(bin, {name, named || folder.is_card});
    bin->files.insert(bin->files.end(), folder.files.begin(), folder.files.end());
  }
  return bins;
}

/// Splits a lone folder by what stands before its names' last numbers, as in left_001 and right_001, if that
/// gives several bins of several files.
std::vector<Bin> split_by_name(const Bin& folder) {
  static const std::regex labelled(R"((.+?)[ _-]*(?:(?:GOPR|G[PHX][0-9]{2})[0-9]{4}|[0-9]+))",
                                   std::regex::icase);
  static const std::regex unlabelled(R"((?:GOPR|G[PHX][0-9]{2})[0-9]{4}|VID_[0-9_]+)", std::regex::icase);
  std::vector<Bin> bins;
  for (const fs::path& file : folder.files) {
    const std::string stem = file.stem().string();
    std::smatch parts;
    if (std::regex_match(stem, unlabelled) || !std::regex_match(stem, parts, labelled)) return {folder};
    auto bin = std::ranges::find(bins, parts.str(1), &Bin::name);
    if (bin == bins.end()) bin = bins.insert(bin, {parts.str(1)});
    bin->files.push_back(file);
  }
  const bool several =
      bins.size() > 1 && std::ranges::all_of(bins, [](const Bin& bin) { return bin.files.size() > 1; });
  return several ? bins : std::vector{folder};
}

}  // namespace

bool lies_on_card(const fs::path& file) {
  return is_card_structure(file.parent_path().parent_path());
}

std::string shape_of(const fs::path& file) {
  std::string shape = lower_case(file.stem().string());
  std::erase_if(shape, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  return shape;
}

std::vector<Bin> list_cards(std::span<const fs::path> folders, std::vector<std::string>& notes,
                            const Progress& progress) {
  Walker walker(notes, progress);
  std::vector<Folder> found;
  for (const fs::path& given : folders) {
    if (std::error_code error; !is_directory(given, error))
      throw Error("{} is not a folder; give the cameras' cards, or the folder that holds them",
                  given.string());
    const fs::path root = absolute(given).lexically_normal();
    for (Folder& folder : walker.walk(root.has_filename() ? root : root.parent_path())) {
      // 100GOPRO and 101GOPRO of one card may come separately.
      const auto same = std::ranges::find(found, folder.path, &Folder::path);
      if (same == found.end()) {
        found.push_back(std::move(folder));
      } else {
        same->files.insert(same->files.end(), folder.files.begin(), folder.files.end());
      }
    }
  }
  const std::vector<Bin> bins = bins_of(found);
  return bins.size() == 1 && !bins.front().is_card ? split_by_name(bins.front()) : bins;
}

}  // namespace seamline

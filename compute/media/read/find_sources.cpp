#include "compute/media/read/find_sources.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "compute/media/numbered_files.h"
#include "compute/media/read/input_file.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;
using media::extension_of;
using media::read_error;

/// Whether `text` is `shape`, in which # stands for a digit and @ for a letter. Case is ignored.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, [](unsigned char c, char wanted) {
    if (wanted == '#') return std::isdigit(c) != 0;
    return wanted == '@' ? std::isalpha(c) != 0 : std::toupper(c) == wanted;
  });
}

/// A file's place in a recording that the camera has split.
struct ChapterName {
  std::string take;  ///< The same for all the chapters of one lens.
  int chapter = 0;
  std::optional<int> first_chapter;  ///< Absent where a take may start at any number.
  std::function<std::string(int chapter)> name_of;
};

/// The prefixes of a first chapter and of the numbered ones that follow it, on GoPros up to the HERO5 and on
/// the Fusion.
constexpr std::array<std::array<std::string_view, 2>, 3> kOldPrefixes{
    {{"GOPR", "GP"}, {"GPFR", "GF"}, {"GPBK", "GB"}}};

/// For a name that ends in `digits` digits, which count its chapters.
ChapterName counted_at_end(const fs::path& path, std::size_t digits) {
  const std::string stem = path.stem().string();
  const std::string start = stem.substr(0, stem.size() - digits);
  return {start + extension_of(path), std::stoi(stem.substr(start.size())), std::nullopt, [=](int chapter) {
            return fmt::format("{}{:0{}}{}", start, chapter, digits, path.extension().string());
          }};
}

std::optional<ChapterName> gopro_name(const fs::path& path) {
  constexpr std::size_t kLength = 8;
  const std::string stem = path.stem().string();
  const std::string extension = extension_of(path);
  if (stem.size() < kLength || (extension != ".mp4" && extension != ".360" && extension != ".lrv")) {
    return std::nullopt;
  }
  // Users and cameras put labels of their own in front.
  const std::string label = stem.substr(0, stem.size() - kLength);
  const std::string name = stem.substr(label.size());
  const auto place = [&](int chapter, std::string_view first, std::string_view later) {
    const std::string ending = name.substr(4) + path.extension().string();
    return ChapterName{fmt::format("{}{}{}{}", label, later, name.substr(4), extension), chapter,
                       first.empty() ? 1 : 0, [=](int other) {
                         return other == 0 ? fmt::format("{}{}{}", label, first, ending)
                                           : fmt::format("{}{}{:02}{}", label, later, other, ending);
                       }};
  };
  for (const auto& [first, later] : kOldPrefixes) {
    if (has_shape(name, fmt::format("{}####", first))) return place(0, first, later);
    if (has_shape(name, fmt::format("{}######", later)))
      return place(std::stoi(name.substr(2, 2)), first, later);
  }
  for (const std::string_view prefix : {"GH", "GX", "GS", "GL"}) {
    if (has_shape(name, fmt::format("{}######", prefix)))
      return place(std::stoi(name.substr(2, 2)), "", prefix);
    // A loop deletes its oldest files as it goes.
    if (has_shape(stem, fmt::format("{}@@####", prefix))) return counted_at_end(path, 4);
  }
  return std::nullopt;
}

/// Where "00" or "10" stands in VID_20240101_120000_00_001.insv.
std::optional<std::size_t> insta_lens(const fs::path& file) {
  const std::string stem = file.stem().string();
  constexpr std::string_view kEnding = "_########_######_#0_###";
  if (stem.size() < kEnding.size() || stem.starts_with("LRV") ||
      !has_shape(stem.substr(stem.size() - kEnding.size()), kEnding)) {
    return std::nullopt;
  }
  const std::size_t place = stem.size() - 6;
  if (stem[place] > '1' || (extension_of(file) != ".insv" && extension_of(file) != ".mp4"))
    return std::nullopt;
  return place;
}

/// Insta360 files that started in the same second can only be parts of one recording.
std::optional<ChapterName> chapter_name(const fs::path& path) {
  return extension_of(path) == ".insv" && insta_lens(path) ? counted_at_end(path, 3) : gopro_name(path);
}

class Finder {
 public:
  Finder(std::span<const fs::path> files, const FormatOverride& format) : format_(format) {
    for (const fs::path& file : files) {
      if (file.empty()) throw Error("a file's name is empty");
      given_.push_back(fs::absolute(file).lexically_normal());
      // Through a link to a folder, ".." may lead elsewhere than it seems to.
      if (std::error_code error; fs::exists(file, error) && !fs::equivalent(file, given_.back(), error)) {
        given_.back() = fs::canonical(file);
      }
    }
  }

  FoundSources find() && {
    for (const fs::path& file : given_) {
      if (joined_.contains(file)) continue;
      if (const auto pattern = media::NumberPattern::parse_input(file)) {
        std::ignore = pattern->list();
        add({file});
        continue;
      }
      media::readable_length(file);
      if (extension_of(file) == ".insv" || extension_of(file) == ".insp" || insta_lens(file)) {
        add_insta360(file);
      } else if (const auto other = fusion_partner(file)) {
        add_fusion(file, *other);
      } else {
        add(chapters_of(file));
      }
    }
    return std::move(found_);
  }

 private:
  void add(std::vector<fs::path> files, LensLayout layout = LensLayout::unknown, int track = 0) {
    if (files.size() > 1 || layout == LensLayout::front || layout == LensLayout::back) {
      joined_.insert(files.begin(), files.end());
    }
    found_.sources.push_back({{.files = std::move(files), .track = track, .format = format_}, layout});
  }

  std::vector<fs::path> chapters_of(const fs::path& file) {
    const std::optional<ChapterName> name = chapter_name(file);
    if (!name) return {file};
    std::map<int, fs::path> chapters{{name->chapter, file}};
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(file.parent_path(), error)) {
      const std::optional<ChapterName> other = chapter_name(entry.path());
      if (other && other->take == name->take) chapters.emplace(other->chapter, entry.path());
    }
    const int first = chapters.begin()->first;
    // One later chapter may have been copied by itself on purpose.
    if (chapters.size() == 1 && first > name->first_chapter.value_or(first)) {
      note("{} is a later chapter, and is used alone: {} is not beside it", file.filename().string(),
           name->name_of(*name->first_chapter));
      return {file};
    }
    std::vector<fs::path> files;
    int expected = std::min(first, name->first_chapter.value_or(first));
    for (auto& [chapter, path] : chapters) {
      if (chapter != expected) {
        throw read_error(file, fmt::format("its take lacks the chapter {}; copy that into the same folder",
                                           name->name_of(expected)));
      }
      files.push_back(std::move(path));
      ++expected;
    }
    if (files.size() > 1) {
      note("{} to {} play as one take of {} chapters", files.front().filename().string(),
           files.back().filename().string(), files.size());
    }
    return files;
  }

  /// The other lens of a GoPro Fusion, if it was named too. Each lens has its own card.
  [[nodiscard]] std::optional<fs::path> fusion_partner(const fs::path& file) const {
    const auto lens_of = [](const fs::path& path) -> std::pair<char, std::string> {
      const std::string name = path.filename().string();
      if (has_shape(name.substr(0, 8), "GPFR####")) return {'F', name.substr(4)};
      if (has_shape(name.substr(0, 8), "GPBK####")) return {'B', name.substr(4)};
      if (has_shape(name.substr(0, 8), "GF######")) return {'F', name.substr(2)};
      if (has_shape(name.substr(0, 8), "GB######")) return {'B', name.substr(2)};
      return {};
    };
    const auto [lens, rest] = lens_of(file);
    const std::pair wanted{lens == 'F' ? 'B' : 'F', rest};
    const auto other = std::ranges::find(given_, wanted, lens_of);
    if (lens == 0 || other == given_.end() || joined_.contains(*other)) return std::nullopt;
    return *other;
  }

  void add_fusion(const fs::path& file, const fs::path& other) {
    if (!media::NumberPattern::parse_input(other)) media::readable_length(other);
    add(chapters_of(file), LensLayout::front);
    add(chapters_of(other), LensLayout::back);
  }

  void add_insta360(const fs::path& file) {
    const SourceInfo info = probe({.files = {file}});
    const Size size = info.detected.size;
    const bool original = extension_of(file) != ".mp4";
    const std::optional<std::size_t> place = insta_lens(file);
    if (info.video_tracks == 2 && size.width == size.height) {
      const std::vector<fs::path> chapters = chapters_of(file);
      add(chapters, LensLayout::front, 0);
      add(chapters, LensLayout::back, 1);
    } else if (size.width == size.height && place) {
      std::string front = file.filename().string();
      std::string back = front;
      front[*place] = '0';
      back[*place] = '1';
      const fs::path other = named_or_beside(file, file.filename() == front ? back : front);
      if (std::error_code error; !fs::exists(other, error)) {
        if (!original) return add({file});
        throw read_error(file,
                         fmt::format("it holds one lens of two, and the other, {}, is missing; copy that "
                                     "into the same folder",
                                     other.filename().string()));
      }
      if (std::ranges::count(given_, other) == 0)
        note("{} was added as the other lens", other.filename().string());
      add(chapters_of(file.filename() == front ? file : other), LensLayout::front);
      add(chapters_of(file.filename() == front ? other : file), LensLayout::back);
    } else {
      // The camera's own software exports finished panoramas under the same names, as .mp4.
      add(chapters_of(file),
          original && size.width == 2 * size.height ? LensLayout::side_by_side : LensLayout::unknown);
    }
  }

  [[nodiscard]] fs::path named_or_beside(const fs::path& file, const std::string& name) const {
    fs::path beside = file.parent_path() / name;
    if (std::error_code error; fs::exists(beside, error)) return beside;
    const auto named = std::ranges::find(given_, fs::path(name), &fs::path::filename);
    return named == given_.end() ? beside : *named;
  }

  template <class... Values>
  void note(fmt::format_string<Values...> format, Values&&... values) {
    found_.notes.emplace_back(Error(format, std::forward<Values>(values)...).what());
  }

  FormatOverride format_;
  std::vector<fs::path> given_;
  std::set<fs::path> joined_;  ///< Files that are part of a take or a pair already.
  FoundSources found_;
};

}  // namespace

FoundSources find_sources(std::span<const fs::path> files, const FormatOverride& format) {
  return Finder(files, format).find();
}

}  // namespace seamline

#include "compute/media/tags/insta_trailer.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "compute/media/tags/boxes.h"

namespace seamline::media {

InstaTrailer::InstaTrailer(const std::filesystem::path& path) : file_(path, std::ios::binary) {
  constexpr std::int64_t kFooterBytes = 72;
  constexpr std::int64_t kEndingBytes = 6;
  constexpr int kMostRecords = 256;
  const std::int64_t length = file_.seekg(0, std::ios::end).tellg();
  const std::string footer = bytes_at(file_, length - kFooterBytes, kFooterBytes);
  if (std::ssize(footer) < kFooterBytes || !footer.ends_with("8db42d694ccc418790edff439fe026bf")) return;
  const std::int64_t start = std::max<std::int64_t>(0, length - little_endian(footer.substr(32, 4)));

  // Records are walked backwards: each ends in its format, its number and its length.
  std::int64_t end = length - kFooterBytes;
  for (int record = 0; record < kMostRecords && end - kEndingBytes >= start; ++record) {
    const std::string ending = bytes_at(file_, end - kEndingBytes, kEndingBytes);
    if (std::ssize(ending) < kEndingBytes) break;
    const std::int64_t bytes = little_endian(ending.substr(2));
    end -= kEndingBytes + bytes;
    if (end >= start) records_.try_emplace(ending[1], Span{end, bytes});
    if (record > 0 || ending[1] != 0) continue;

    // Newer cameras leave gaps, and end with an index: a number, a format, a length and a place for each.
    constexpr std::size_t kEntryBytes = 10;
    const std::string index = read(0);
    for (std::size_t at = 0; at + kEntryBytes <= index.size(); at += kEntryBytes) {
      records_.try_emplace(index[at], Span{start + little_endian(index.substr(at + 6, 4)),
                                           little_endian(index.substr(at + 2, 4))});
    }
  }
}

std::string InstaTrailer::read(int record, std::int64_t place, std::int64_t count) {
  const auto found = records_.find(record);
  if (found == records_.end() || place >= found->second.length) return {};
  return bytes_at(file_, found->second.start + place, std::min(count, found->second.length - place));
}

// The lens string is "2", then each lens's radius, centre and three angles, then the size of a canvas that
// holds both side by side, all joined by underscores.
std::vector<StatedCircle> InstaTrailer::circles() {
  constexpr std::size_t kPerLens = 6;
  constexpr std::size_t kNumbers = 2 * kPerLens + 2;
  const std::string record = read(kCamera);
  const char* const end = record.data() + record.size();
  for (std::size_t at = record.find("2_"); at != std::string::npos; at = record.find("2_", at + 1)) {
    std::vector<double> numbers;
    for (const char* next = &record[at + 1]; next != end && *next == '_' && numbers.size() < kNumbers;) {
      next = std::from_chars(next + 1, end, numbers.emplace_back()).ptr;
    }
    if (numbers.size() < kNumbers) continue;
    const double side = numbers.back();
    std::vector<StatedCircle> circles;
    for (std::size_t lens = 0; lens < 2; ++lens) {
      const double* values = &numbers[lens * kPerLens];
      const StatedCircle circle{{values[1] / side - static_cast<double>(lens), values[2] / side},
                                values[0] / side};
      if (length(circle.centre - Point{0.5, 0.5}) < 0.1 && std::abs(circle.radius - 0.5) < 0.1) {
        circles.push_back(circle);
      }
    }
    if (circles.size() == 2) return circles;
  }
  return {};
}

}  // namespace seamline::media

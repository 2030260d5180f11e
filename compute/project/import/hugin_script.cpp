#include "compute/project/import/hugin_script.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "compute/core/error.h"
#include "compute/core/limits.h"

namespace seamline::hugin {
namespace {

constexpr std::string_view kSpaces = " \t";
constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Removes and returns the front of `text`, up to `end`.
std::string_view take(std::string_view& text, std::size_t end) {
  const std::string_view front = text.substr(0, end);
  text.remove_prefix(front.size());
  return front;
}

/// False if nothing else is left.
bool skip(std::string_view& text, std::string_view characters) {
  take(text, text.find_first_not_of(characters));
  return !text.empty();
}

}  // namespace

std::vector<TextLine> lines_of(std::string_view text) {
  constexpr std::size_t kMostLines = 1'000'000;
  std::vector<TextLine> lines;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view words = take(text, text.find_first_of("\r\n"));
    take(text, text.starts_with("\r\n") ? 2 : 1);
    if (!skip(words, kSpaces)) continue;
    if (lines.size() == kMostLines) throw Error("it has over {} lines, too many to be a project", kMostLines);
    const std::string_view kind = take(words, words.find_first_of(kSpaces));
    skip(words, kSpaces);
    lines.push_back({number, kind, words.substr(0, words.find_last_not_of(kSpaces) + 1)});
  }
  return lines;
}

void TextLine::fail(std::string_view reason) const {
  throw Error("line {}: {}", number, reason);
}

std::vector<double> TextLine::numbers(std::size_t count) const {
  const std::string word = fmt::format("values\"{}\"", words);
  std::vector<double> values = Line(word, number).numbers("values");
  if (values.empty()) values.resize(count);
  if (values.size() < count) fail(fmt::format("{} must have {} numbers", kind, count));
  return values;
}

Line::Line(std::string_view words, int line_number) : line_number_(line_number) {
  constexpr std::size_t kMostKeys = 1000;
  while (skip(words, kSpaces) && !words.starts_with('#')) {
    if (words_.size() == kMostKeys) fail(fmt::format("it has over {} values", kMostKeys));
    std::string_view key = take(words, words.find_first_not_of(kLetters));
    if (words.starts_with('"')) {
      take(words, 1);
      words_.emplace(key, take(words, words.find('"')));
      if (take(words, 1).empty()) fail("a quotation mark is not closed; the file may be cut short");
      continue;
    }
    const std::string_view value = take(words, words.find_first_of(kSpaces));
    if (key.empty()) fail(fmt::format("\"{:.40}\" has no letter to say what it is", value));
    // A failed optimisation leaves words such as "ynan", which must not pass for an unknown key.
    if (value.empty() && (key.ends_with("nan") || key.ends_with("inf"))) {
      fail(fmt::format("{:.40} is not a number; optimise the project again in Hugin", key));
    }
    words_.emplace(key, value);
  }
}

void Line::follow_links(const std::vector<Line>& earlier) {
  std::vector<std::string_view> unset;
  for (auto& [key, value] : words_) {
    if (key == "n" || !value.starts_with('=')) continue;
    value.remove_prefix(1);
    const int image = whole(key);
    if (image < 0 || image >= std::ssize(earlier)) {
      fail(fmt::format("{:.40}={} links to an image that does not come before this one", key, image));
    }
    links_[key] = image;
    if (earlier[image].has(key)) {
      value = earlier[image].text(key);
    } else {
      unset.push_back(key);
    }
  }
  for (const std::string_view key : unset) words_.erase(key);
}

std::optional<int> Line::link(std::string_view key) const {
  const auto found = links_.find(key);
  return found == links_.end() ? std::nullopt : std::optional(found->second);
}

std::string_view Line::text(std::string_view key) const {
  if (!has(key)) fail(fmt::format("{} is missing", key));
  return words_.at(key);
}

double Line::number(std::string_view key, std::optional<double> fallback) const {
  return fallback && !has(key) ? *fallback : to_number(key, text(key));
}

int Line::whole(std::string_view key, std::optional<int> fallback) const {
  const double value = number(key, fallback);
  if (value != std::floor(value)) fail(fmt::format("{:.40} is {:g}; it must be a whole number", key, value));
  if (std::abs(value) > 1e9) fail(fmt::format("{:.40} is {:g}, which is far too large", key, value));
  return static_cast<int>(value);
}

std::vector<double> Line::numbers(std::string_view key) const {
  constexpr std::string_view kSeparators = ", \t";
  constexpr std::size_t kMostNumbers = 100'000;
  std::vector<double> values;
  for (std::string_view rest = text(key); skip(rest, kSeparators);) {
    if (values.size() == kMostNumbers) fail(fmt::format("it has over {} numbers in a list", kMostNumbers));
    values.push_back(to_number(key, take(rest, rest.find_first_of(kSeparators))));
  }
  return values;
}

double Line::to_number(std::string_view key, std::string_view text) const {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  // Hugin has written uninitialised values such as 6.95316e-310, which stand for 0.
  const bool underflow = error == std::errc::result_out_of_range && text.find("e-") != std::string_view::npos;
  if ((error != std::errc() && !underflow) || end != text.data() + text.size() || !std::isfinite(value)) {
    fail(fmt::format("{:.40} is \"{:.40}\"; it must be a number, such as -1.5", key, text));
  }
  return value;
}

void Line::fail(std::string_view reason) const {
  TextLine{line_number_}.fail(reason);
}

void add_point_line(std::vector<TextLine>& points, const TextLine& line) {
  if (points.size() == kMaxControlPoints)
    throw Error("it has over {} control points, the limit", kMaxControlPoints);
  points.push_back(line);
}

Script parse_script(std::string_view text) {
  Script script;
  bool disabled = false;
  std::optional<TextLine> panorama;
  for (const TextLine& line : lines_of(text)) {
    const auto& [number, kind, words] = line;
    if (kind == "#-hugin") {
      disabled = words.find("disabled") != std::string_view::npos;
    } else if (kind == "p") {
      panorama = line;
    } else if (kind == "c") {
      add_point_line(script.points, line);
    } else if (kind == "k") {
      if (script.masks.size() == std::size_t{kMaxCameras} * kMaxMaskPoints)
        throw Error("it has too many masks");
      script.masks.push_back(line);
    } else if (kind == "i") {
      if (script.images.size() == kMaxCameras) throw Error("it has over {} images, the limit", kMaxCameras);
      Line image(words, number);
      image.follow_links(script.images);
      image.disabled = std::exchange(disabled, false);
      script.images.push_back(std::move(image));
    }
  }
  if (script.images.empty()) throw Error("it is not a Hugin project: it has no image lines");
  if (panorama) script.panorama.emplace(panorama->words, panorama->number);
  return script;
}

}  // namespace seamline::hugin

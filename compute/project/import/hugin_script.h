// The syntax of a Hugin .pto and of PTGui's text: lines of a letter followed by words such as w640, v=0 and
// n"left.jpg".
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace seamline::hugin {

/// A line that is not empty, as its first word and the rest.
struct TextLine {
  int number = 0;
  std::string_view kind;
  std::string_view words;

  /// At least `count`; zeros if it has none.
  [[nodiscard]] std::vector<double> numbers(std::size_t count) const;
  [[noreturn]] void fail(std::string_view reason) const;
};

/// Lines end in LF, CR LF or CR.
[[nodiscard]] std::vector<TextLine> lines_of(std::string_view text);

/// Its views are of the script's text. Every failure throws an Error that names the line.
class Line {
 public:
  Line(std::string_view words, int line_number);

  /// Replaces each link, such as v=0, by the value on that one of the earlier image lines.
  void follow_links(const std::vector<Line>& earlier);
  /// The image to which a key was linked.
  [[nodiscard]] std::optional<int> link(std::string_view key) const;

  [[nodiscard]] bool has(std::string_view key) const { return words_.contains(key); }
  /// These fail if the key is missing and has no fallback.
  [[nodiscard]] std::string_view text(std::string_view key) const;
  [[nodiscard]] double number(std::string_view key, std::optional<double> fallback = {}) const;
  [[nodiscard]] int whole(std::string_view key, std::optional<int> fallback = {}) const;
  /// A list, parted by commas or spaces.
  [[nodiscard]] std::vector<double> numbers(std::string_view key) const;

  [[noreturn]] void fail(std::string_view reason) const;

  bool disabled = false;  ///< An image that the comment before it switches off.

 private:
  [[nodiscard]] double to_number(std::string_view key, std::string_view text) const;

  int line_number_;
  std::map<std::string_view, std::string_view> words_;
  std::map<std::string_view, int> links_;
};

/// The lines that bear on the picture, with links followed.
struct Script {
  std::optional<Line> panorama;
  std::vector<Line> images;
  std::vector<TextLine> masks, points;  ///< There may be many, so each is taken apart only while it is read.
};

/// Throws Error at the limit of control points.
void add_point_line(std::vector<TextLine>& points, const TextLine& line);
[[nodiscard]] Script parse_script(std::string_view text);

}  // namespace seamline::hugin

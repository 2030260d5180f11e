#include "compute/compose/cube_file.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "compute/core/error.h"
#include "compute/project/file_bytes.h"

namespace seamline {
namespace {

/// Takes the next word from a line; empty at its end.
std::string_view next_word(std::string_view& line) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  const char* begin = std::ranges::find_if_not(line, is_space);
  const char* end = std::find_if(begin, line.end(), is_space);
  line = {end, line.end()};
  return {begin, end};
}

std::optional<float> number_in(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  if (error != std::errc() || end != word.end() || !(std::abs(number) < 1e30)) return std::nullopt;
  return static_cast<float>(number);
}

template <std::size_t kCount>
std::array<float, kCount> numbers_in(std::string_view line) {
  const bool commas = line.find(',') != std::string_view::npos;
  std::array<float, kCount> numbers{};
  bool sound = true;
  for (float& number : numbers) {
    const std::optional<float> read = number_in(next_word(line));
    sound &= read.has_value();
    number = read.value_or(0);
  }
  if (sound && next_word(line).empty()) return numbers;
  throw Error("expected {}{}", std::array{"one number", "two numbers", "three numbers"}.at(kCount - 1),
              commas ? ", with decimal points and no commas" : "");
}

int size_in(std::string_view line, int most) {
  const float size = numbers_in<1>(line)[0];
  if (size < 2 || size > static_cast<float>(most) || size != std::floor(size))
    throw Error("its size is {:g}, and must be a whole number from 2 to {}", size, most);
  return static_cast<int>(size);
}

void set_range(Lut::Table& table, std::string_view line) {
  const auto [low, high] = numbers_in<2>(line);
  table.low.fill(low);
  table.high.fill(high);
}

class Parser {
 public:
  void read(std::string_view line) {
    std::string_view rest = line;
    std::string word(next_word(rest));
    if (word.empty()) return;
    std::ranges::transform(word, word.begin(),
                           [](char c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c; });
    const bool keyword = word[0] >= 'A' && word[0] <= 'Z' && word != "NAN" && word != "INF";
    if (!keyword) {
      if (expected() == 0) throw Error("{}", kNoSize);
      if (entries_.size() == expected())
        throw Error("there are more entries than the {} that its size calls for", expected());
      entries_.push_back(numbers_in<3>(line));
    } else if (word == "LUT_1D_SIZE") {
      lut_.curves.size = size_in(rest, kMaxCurveSize);
    } else if (word == "LUT_3D_SIZE") {
      lut_.cube.size = size_in(rest, kMaxCubeSize);
    } else if (word == "DOMAIN_MIN") {
      low_ = numbers_in<3>(rest);
    } else if (word == "DOMAIN_MAX") {
      high_ = numbers_in<3>(rest);
    } else if (word == "LUT_1D_INPUT_RANGE") {
      set_range(lut_.curves, rest);
    } else if (word == "LUT_3D_INPUT_RANGE") {
      set_range(lut_.cube, rest);
    } else if (word == "LUT_IN_VIDEO_RANGE") {
      takes_video_ = true;
    } else if (word == "LUT_OUT_VIDEO_RANGE") {
      gives_video_ = true;
    }
  }

  Lut finish() {
    if (expected() == 0) throw Error("{}", kNoSize);
    if (entries_.size() != expected()) {
      throw Error("it has {} entries, and its size calls for {}; the file may be cut short", entries_.size(),
                  expected());
    }
    const auto split = entries_.begin() + lut_.curves.size;
    lut_.curves.entries.assign(entries_.begin(), split);
    lut_.cube.entries.assign(split, entries_.end());
    Lut::Table& first = lut_.curves.size > 0 ? lut_.curves : lut_.cube;
    Lut::Table& last = lut_.cube.size > 0 ? lut_.cube : lut_.curves;
    first.low = low_.value_or(first.low);
    first.high = high_.value_or(first.high);
    for (const Lut::Table* table : {&first, &last}) {
      for (int c = 0; c < 3; ++c) {
        if (!(table->high.at(c) - table->low.at(c) > 1e-6F))
          throw Error("its domain must end above where it starts");
      }
    }
    if (takes_video_) {
      expand_video_range(first.low);
      expand_video_range(first.high);
    }
    if (gives_video_) std::ranges::for_each(last.entries, expand_video_range);
    return std::move(lut_);
  }

 private:
  static constexpr std::string_view kNoSize =
      "it is not a .cube LUT, which starts with a LUT_3D_SIZE or LUT_1D_SIZE line";

  static void expand_video_range(Lut::Rgb& rgb) {
    for (float& value : rgb) value = (value * 1023 - 64) / 876;
  }

  [[nodiscard]] std::size_t expected() const {
    const std::size_t side = lut_.cube.size;
    return lut_.curves.size + side * side * side;
  }

  Lut lut_;
  std::vector<Lut::Rgb> entries_;
  std::optional<Lut::Rgb> low_, high_;
  bool takes_video_ = false;
  bool gives_video_ = false;
};

}  // namespace

Lut parse_cube(std::string_view text) {
  Parser parser;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line(text.begin(),
                                std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
    try {
      parser.read(line.substr(0, line.find('#')));
    } catch (const Error& error) {
      throw Error("line {}: {}", number, error.what());
    }
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  }
  return parser.finish();
}

Lut read_cube_file(const std::filesystem::path& file) {
  try {
    return parse_cube(file_text(file));
  } catch (const Error& error) {
    throw Error("cannot read the LUT {}: {}", file.string(), error.what());
  }
}

}  // namespace seamline

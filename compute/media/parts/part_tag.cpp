#include "compute/media/parts/part_tag.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <sstream>

namespace seamline {

std::string PartTag::text() const {
  return fmt::format("Seamline frames {}:{} of {} at {} by {} recipe {}", first, end, film_frames,
                     rate.to_string(), encoder, recipe);
}

std::optional<PartTag> PartTag::parse(std::string_view comment) {
  PartTag tag;
  std::istringstream words{std::string(comment)};
  words.imbue(std::locale::classic());
  std::string word;
  std::string rate;
  char colon = 0;
  words >> word >> word >> tag.first >> colon >> tag.end >> word >> tag.film_frames >> word >> rate >> word >>
      tag.encoder >> word >> tag.recipe;
  tag.rate = Rational::parse(rate).value_or(0);
  const bool fits = std::max({tag.end, tag.rate.numerator(), tag.rate.denominator()}) <= INT_MAX;
  if (!fits || tag.first < 0 || tag.end <= tag.first || tag.rate <= 0 || tag.text() != comment)
    return std::nullopt;
  return tag;
}

}  // namespace seamline

#include "compute/core/text.h"

#include <fmt/format.h>

namespace seamline {

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

bool has_extension(const std::filesystem::path& path, std::string_view extension) {
  return lower_case(path.extension().native()) == extension;
}

std::string count_of(std::int64_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

}  // namespace seamline

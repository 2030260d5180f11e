#include "tests/fuzz/mutation.h"

#include <array>
#include <string_view>

namespace seamline::fuzz {

void mutate(std::string& bytes, std::mt19937& random) {
  constexpr std::array kValues =
      std::to_array<std::string_view>({"0",           "-1",     "1",     "3",         "0.5",
                                       "1e-9",        "1e-320", "32768", "999999999", "9223372036854775807",
                                       "-2147483648", "9e11",   "1e308", "nan",       "null",
                                       "true",        "[]",     "{}",    "\"\"",      "=0",
                                       "&a [*a]",     ""});
  if (bytes.empty()) return;
  const std::size_t at = random() % bytes.size();
  const std::size_t length = 1 + random() % 60;
  switch (random() % 10) {
    case 0: bytes[at] = static_cast<char>(random()); break;
    case 1: bytes[at] = bytes[random() % bytes.size()]; break;
    case 2: bytes.erase(at, length); break;
    case 3: bytes.insert(at, bytes.substr(random() % bytes.size(), length)); break;
    case 4: bytes.resize(random() % 4 == 0 ? at : bytes.size()); break;
    default:
      if (bytes.find('\0') != std::string::npos) {
        bytes.replace(at, 1 + length % 4, 1 + length % 4, random() % 2 == 0 ? '\0' : '\xFF');
      } else if (const std::size_t start = bytes.find_first_of("0123456789", at);
                 start != std::string::npos) {
        bytes.replace(start, bytes.find_first_not_of("0123456789.", start) - start,
                      kValues[random() % kValues.size()]);
      }
  }
}

}  // namespace seamline::fuzz

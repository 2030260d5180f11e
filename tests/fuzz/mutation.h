#pragma once

#include <random>
#include <string>

namespace seamline::fuzz {

/// Damages it in one place, most often by giving a number a value at the edge of some range.
void mutate(std::string& bytes, std::mt19937& random);

}  // namespace seamline::fuzz

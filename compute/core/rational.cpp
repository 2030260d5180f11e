#include "compute/core/rational.h"

#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "compute/core/error.h"

namespace seamline {
namespace {

constexpr std::int64_t kMicroseconds = 1'000'000;
constexpr double kMaxSeconds = 1e12;

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

Rational::Rational(std::int64_t numerator, std::int64_t denominator) {
  *this = reduced(numerator, denominator);
}

Rational Rational::reduced(Wide numerator, Wide denominator) {
  if (denominator == 0) throw Error("a time or rate divides by zero");
  Wide divisor = denominator;
  for (Wide rest = numerator; rest != 0;) divisor = std::exchange(rest, divisor % rest);
  if ((divisor < 0) != (denominator < 0)) divisor = -divisor;
  numerator /= divisor;
  denominator /= divisor;
  constexpr Wide kLargest = std::numeric_limits<std::int64_t>::max();
  if (numerator > kLargest || -numerator > kLargest || denominator > kLargest) {
    throw Error("a time or rate is out of range");
  }
  Rational result;
  result.numerator_ = static_cast<std::int64_t>(numerator);
  result.denominator_ = static_cast<std::int64_t>(denominator);
  return result;
}

std::optional<Rational> Rational::parse(std::string_view text) {
  const auto slash = text.find('/');
  if (slash == std::string_view::npos && !parse_whole<std::int64_t>(text)) {
    const auto value = parse_whole<double>(text);
    if (!value || !(std::abs(*value) < kMaxSeconds)) return std::nullopt;
    return from_seconds(*value);
  }
  const auto numerator = parse_whole<std::int64_t>(text.substr(0, slash));
  const auto denominator =
      parse_whole<std::int64_t>(slash == std::string_view::npos ? "1" : text.substr(slash + 1));
  if (!numerator || !denominator || *denominator <= 0) return std::nullopt;
  if (*numerator == std::numeric_limits<std::int64_t>::min()) return std::nullopt;
  const Rational value(*numerator, *denominator);
  return std::abs(value.to_double()) <= kMaxSeconds ? std::optional(value) : std::nullopt;
}

Rational Rational::from_seconds(double seconds) {
  if (!(std::abs(seconds) < kMaxSeconds)) throw Error("a time or rate is out of range");
  return {std::llround(seconds * kMicroseconds), kMicroseconds};
}

double Rational::to_double() const {
  return static_cast<double>(numerator_) / static_cast<double>(denominator_);
}

std::string Rational::to_string() const {
  return denominator_ == 1 ? std::to_string(numerator_) : fmt::format("{}/{}", numerator_, denominator_);
}

std::int64_t Rational::floor() const {
  return numerator_ / denominator_ - (numerator_ % denominator_ < 0 ? 1 : 0);
}

std::int64_t Rational::round() const {
  return (*this + Rational(1, 2)).floor();
}

Rational operator+(Rational a, Rational b) {
  using Wide = Rational::Wide;
  return Rational::reduced(Wide{a.numerator_} * b.denominator_ + Wide{b.numerator_} * a.denominator_,
                           Wide{a.denominator_} * b.denominator_);
}

Rational operator-(Rational a, Rational b) {
  return a + Rational(-b.numerator_, b.denominator_);
}

Rational operator*(Rational a, Rational b) {
  using Wide = Rational::Wide;
  return Rational::reduced(Wide{a.numerator_} * b.numerator_, Wide{a.denominator_} * b.denominator_);
}

Rational operator/(Rational a, Rational b) {
  return a * Rational(b.denominator_, b.numerator_);
}

std::strong_ordering operator<=>(Rational a, Rational b) {
  using Wide = Rational::Wide;
  return Wide{a.numerator_} * b.denominator_ <=> Wide{b.numerator_} * a.denominator_;
}

}  // namespace seamline

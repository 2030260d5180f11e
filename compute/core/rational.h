#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace seamline {

/// An exact time in seconds, or a rate per second. Always in lowest terms with a positive denominator.
/// Arithmetic throws Error on overflow or a zero denominator.
class Rational {
 public:
  constexpr Rational() = default;
  Rational(std::int64_t numerator, std::int64_t denominator = 1);  // NOLINT(google-explicit-constructor)
  /// It would be cut to a whole number; from_seconds() keeps the fraction.
  template <std::floating_point Real>
  Rational(Real) = delete;  // NOLINT(google-explicit-constructor)

  /// Reads "30", "-0.04" or "30000/1001", whatever the locale.
  static std::optional<Rational> parse(std::string_view text);
  /// The nearest microsecond.
  static Rational from_seconds(double seconds);

  [[nodiscard]] std::int64_t numerator() const { return numerator_; }
  [[nodiscard]] std::int64_t denominator() const { return denominator_; }
  [[nodiscard]] double to_double() const;
  /// "30" or "30000/1001".
  [[nodiscard]] std::string to_string() const;
  [[nodiscard]] std::int64_t floor() const;
  /// Halves round up.
  [[nodiscard]] std::int64_t round() const;

  friend Rational operator+(Rational a, Rational b);
  friend Rational operator-(Rational a, Rational b);
  friend Rational operator*(Rational a, Rational b);
  friend Rational operator/(Rational a, Rational b);
  friend std::strong_ordering operator<=>(Rational a, Rational b);
  friend bool operator==(Rational a, Rational b) = default;

 private:
  __extension__ using Wide = __int128;
  static Rational reduced(Wide numerator, Wide denominator);

  std::int64_t numerator_ = 0;
  std::int64_t denominator_ = 1;
};

}  // namespace seamline

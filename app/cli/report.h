// A command's result, which prints as JSON for scripts or as indented text for people.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace seamline::cli {

class Report {
 public:
  struct Field;
  using List = std::vector<Report>;
  using Fields = std::vector<Field>;
  using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Fields>;

  /// Null, which the text leaves out.
  Report() = default;
  // NOLINTBEGIN(google-explicit-constructor): results are written as literals.
  Report(bool flag);
  Report(int number);
  Report(std::int64_t number);
  Report(double number);
  Report(std::string text);
  Report(std::string_view text);
  Report(const char* text);
  Report(List items);
  Report(Fields fields);
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] const Value& value() const { return value_; }
  /// Both end with a newline.
  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string text() const;

 private:
  Value value_;
};

struct Report::Field {
  std::string name;
  Report report;
};

}  // namespace seamline::cli

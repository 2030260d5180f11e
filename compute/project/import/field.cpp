#include "compute/project/import/field.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "compute/core/error.h"

namespace seamline {

using Kind = Node::Kind;

void count_value(int& count) {
  // Enough for an hour's stabilisation, frame by frame.
  constexpr int kMostValues = 4'000'000;
  if (++count > kMostValues) throw Error("it has over {} values, too many to be a project", kMostValues);
}

void check_keys(const Node& map) {
  constexpr std::size_t kMostKeys = 10'000;
  if (map.children.size() > kMostKeys) throw Error("it has over {} keys in one place", kMostKeys);
  std::set<std::string_view> keys;
  for (const Node& child : map.children) {
    if (keys.insert(child.key).second) continue;
    throw Error("{}the key \"{:.60}\" is given twice in one place",
                child.line > 0 ? fmt::format("line {}: ", child.line) : "", child.key);
  }
}

Field::Field(const Node* node, std::string place, int line)
    : node_(node), place_(std::move(place)), line_(node == nullptr ? line : node->line) {}

Field Field::operator[](std::string_view key) const {
  const Node* child = nullptr;
  if (*this) {
    if (!is(Kind::map)) refuse("a set of keys and values");
    const auto found = std::ranges::find(node_->children, key, &Node::key);
    if (found != node_->children.end()) child = &*found;
  }
  return {child, fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", key), place_.empty() ? 0 : line_};
}

Field Field::any_of(std::initializer_list<std::string_view> keys) const {
  const auto* found = std::ranges::find_if(keys, [&](std::string_view key) { return has(key); });
  return (*this)[*(found == keys.end() ? keys.begin() : found)];
}

Field Field::item(int index) const {
  if (!is(Kind::list)) refuse("a list");
  if (index < 0 || index >= std::ssize(node_->children)) fail(fmt::format("has no item {}", index));
  return {&node_->children[index], fmt::format("{}[{}]", place_, index), line_};
}

std::vector<Field> Field::items() const {
  std::vector<Field> fields;
  if (!*this) return fields;
  if (!is(Kind::list)) refuse("a list");
  for (int i = 0; i < std::ssize(node_->children); ++i) fields.push_back(item(i));
  return fields;
}

double Field::number(std::optional<double> fallback) const {
  if (fallback && !*this) return *fallback;
  if (!is(Kind::number)) refuse("a number, such as -1.5");
  if (!(std::abs(node_->number) < 1e12)) refuse("far smaller");
  return node_->number;
}

double Field::number_if_there(double fallback) const {
  if (node_ != nullptr && !*this) fail("is null; it must be a number, such as -1.5");
  return number(fallback);
}

double Field::positive(std::optional<double> fallback) const {
  const double value = number(fallback);
  if (value < 1e-12) refuse("above 0");
  return value;
}

int Field::whole(std::optional<int> fallback) const {
  const double value = number(fallback);
  if (value != std::floor(value)) refuse("a whole number");
  if (std::abs(value) > 1e9) refuse("far smaller");
  return static_cast<int>(value);
}

bool Field::flag(bool fallback) const {
  if (!*this) return fallback;
  if (!is(Kind::flag) && !is(Kind::number)) refuse("true or false");
  return node_->number != 0;
}

std::string_view Field::text(std::optional<std::string_view> fallback) const {
  if (fallback && !*this) return *fallback;
  if (!is(Kind::text)) refuse("text");
  return node_->text;
}

std::vector<double> Field::numbers() const {
  if (!is(Kind::list)) refuse("a list of numbers");
  std::vector<double> values;
  for (const Field& row : items()) {
    for (const Field& value : row.is(Kind::list) ? row.items() : std::vector{row})
      values.push_back(value.number());
  }
  return values;
}

std::vector<double> Field::numbers(std::size_t count) const {
  std::vector<double> values = numbers();
  if (values.size() != count) fail(fmt::format("has {} numbers; it must have {}", values.size(), count));
  return values;
}

bool Field::sets_any(std::initializer_list<std::string_view> keys) const {
  return std::ranges::any_of(keys, [&](std::string_view key) { return (*this)[key].number(0) != 0; });
}

void Field::fail(std::string_view reason) const {
  throw Error("{}{} {}", line_ > 0 ? fmt::format("line {}: ", line_) : "", place_.empty() ? "it" : place_,
              reason);
}

void Field::refuse(std::string_view wanted) const {
  if (!*this) fail("is missing");
  const std::string value = is(Kind::number) ? fmt::format("{:g}", node_->number)
                            : is(Kind::text) ? fmt::format("\"{:.40}\"", node_->text)
                            : is(Kind::flag) ? fmt::format("{}", node_->number != 0)
                            : is(Kind::list) ? "a list"
                                             : "a set of keys and values";
  fail(fmt::format("is {}; it must be {}", value, wanted));
}

Size size_of(const Field& width, const Field& height) {
  const Size size{width.whole(), height.whole()};
  try {
    check_size(size, "gives a picture that");
  } catch (const Error& error) {
    width.fail(error.what());
  }
  return size;
}

Size size_of(const Field& sides) {
  return size_of(sides.item(0), sides.item(1));
}

}  // namespace seamline

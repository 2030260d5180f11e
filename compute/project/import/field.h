// Other programs' JSON and YAML as one kind of tree, whose values are read with their places at hand.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compute/core/image.h"

namespace seamline {

struct Node {
  enum class Kind { nothing, flag, number, text, list, map };
  Kind kind = Kind::nothing;
  int line = 0;  ///< From 1; 0 where it is not known.
  double number = 0;
  std::string key;  ///< In the map that holds it.
  std::string text;
  std::vector<Node> children;
};

inline constexpr std::size_t kMaxTreeDepth = 32;

/// Counts a value of a tree, and throws Error once there are too many.
void count_value(int& count);

/// These throw Error, naming the line.
[[nodiscard]] Node parse_json(std::string_view text);
[[nodiscard]] Node parse_yaml(std::string_view text);
/// OpenCV's FileStorage, in which an element holds elements, a word or numbers.
[[nodiscard]] Node parse_opencv_xml(std::string_view text);
/// Throws Error if a map has a key twice, of which one would be dropped, or too many keys to search.
void check_keys(const Node& map);

/// A place in a tree, which may hold nothing. The tree outlives it. A read without a fallback fails if there
/// is nothing, and every read fails on another kind of value, with an Error that names the place.
class Field {
 public:
  explicit Field(const Node& root) : Field(&root, "", root.line) {}

  explicit operator bool() const { return !is(Node::Kind::nothing); }
  [[nodiscard]] bool is(Node::Kind kind) const {
    return kind == (node_ == nullptr ? Node::Kind::nothing : node_->kind);
  }
  [[nodiscard]] bool has(std::string_view key) const { return is(Node::Kind::map) && (*this)[key]; }

  [[nodiscard]] Field operator[](std::string_view key) const;
  /// The first of the keys that is there, or else the first.
  [[nodiscard]] Field any_of(std::initializer_list<std::string_view> keys) const;
  /// Fails if the list has no such item.
  [[nodiscard]] Field item(int index) const;
  /// None where there is nothing.
  [[nodiscard]] std::vector<Field> items() const;

  [[nodiscard]] double number(std::optional<double> fallback = {}) const;
  /// The fallback is only for a key that is absent. Null, which is how JSON spells NaN, fails.
  [[nodiscard]] double number_if_there(double fallback) const;
  [[nodiscard]] double positive(std::optional<double> fallback = {}) const;
  [[nodiscard]] int whole(std::optional<int> fallback = {}) const;
  [[nodiscard]] bool flag(bool fallback) const;
  [[nodiscard]] std::string_view text(std::optional<std::string_view> fallback = {}) const;
  /// Of a list, or row by row of a list of lists.
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] std::vector<double> numbers(std::size_t count) const;
  /// Whether any of these keys holds a number other than 0.
  [[nodiscard]] bool sets_any(std::initializer_list<std::string_view> keys) const;

  /// `reason` follows the place, as in "is missing".
  [[noreturn]] void fail(std::string_view reason) const;
  /// Says what it holds, and that it must be `wanted`.
  [[noreturn]] void refuse(std::string_view wanted) const;

 private:
  Field(const Node* node, std::string place, int line);

  const Node* node_;
  std::string place_;
  int line_;
};

/// Of a picture, within the limits.
[[nodiscard]] Size size_of(const Field& width, const Field& height);
/// From a list of the two.
[[nodiscard]] Size size_of(const Field& sides);

}  // namespace seamline

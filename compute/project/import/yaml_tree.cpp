#include <yaml-cpp/yaml.h>

#include <charconv>

#include "compute/core/error.h"
#include "compute/project/import/field.h"

namespace seamline {
namespace {

using Kind = Node::Kind;

constexpr std::size_t kMostBytes = 2 << 20;

Node scalar_of(std::string_view text) {
  if (text == "true" || text == "True") return {.kind = Kind::flag, .number = 1};
  if (text == "false" || text == "False") return {.kind = Kind::flag};
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error == std::errc() && end == digits.data() + digits.size())
    return {.kind = Kind::number, .number = value};
  return {.kind = Kind::text, .text = std::string(text)};
}

/// `room` is what is left for it. Aliases can make a small file endless.
Node tree_of(const YAML::Node& yaml, std::size_t depth, std::ptrdiff_t& room) {
  const int line = yaml.Mark().line + 1;
  if (depth > kMaxTreeDepth) throw Error("line {}: it is nested too deeply to be a calibration", line);
  Node node = yaml.IsScalar() ? scalar_of(yaml.Scalar())
                              : Node{yaml.IsMap()        ? Kind::map
                                     : yaml.IsSequence() ? Kind::list
                                                         : Kind::nothing};
  node.line = line;
  room -= 1 + std::ssize(node.text);
  if (room < 0) throw Error("line {}: its aliases make it too large to be a calibration", line);
  for (const auto& entry : yaml) {
    node.children.push_back(tree_of(yaml.IsMap() ? entry.second : entry, depth + 1, room));
    if (yaml.IsMap()) node.children.back().key = entry.first.Scalar();
    room -= std::ssize(node.children.back().key);
  }
  if (yaml.IsMap()) check_keys(node);
  return node;
}

}  // namespace

Node parse_yaml(std::string_view text) {
  if (text.size() > kMostBytes)
    throw Error("it is over {} MiB, too large to be a calibration", kMostBytes >> 20);
  // A lone CR ends a line in YAML, but not in the library.
  std::string lines(text);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i] == '\r' && lines[i + 1] != '\n') lines[i] = '\n';
  }
  try {
    auto room = static_cast<std::ptrdiff_t>(kMostBytes);
    return tree_of(YAML::Load(lines), 0, room);
  } catch (const YAML::Exception& error) {
    throw Error("it is not valid YAML: line {}, column {}: {:.200}", error.mark.line + 1,
                error.mark.column + 1, error.msg);
  }
}

}  // namespace seamline

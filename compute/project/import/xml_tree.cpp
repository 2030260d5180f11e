#include <algorithm>
#include <charconv>

#include "compute/core/error.h"
#include "compute/project/import/field.h"

namespace seamline {
namespace {

using Kind = Node::Kind;

constexpr std::string_view kSpaces = " \t\r\n";

void add_words(std::string_view text, int line, Node& parent, int& values) {
  for (std::size_t at = text.find_first_not_of(kSpaces); at != std::string_view::npos;
       at = text.find_first_not_of(kSpaces, at)) {
    std::string_view word = text.substr(at, text.find_first_of(kSpaces, at) - at);
    at += word.size();
    count_value(values);
    Node& node = parent.children.emplace_back(Node{.kind = Kind::number, .line = line});
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), node.number);
    if (error == std::errc() && end == word.data() + word.size()) continue;
    if (word.size() > 1 && word.front() == '"' && word.back() == '"') word = word.substr(1, word.size() - 2);
    node = {.kind = Kind::text, .line = line, .text = std::string(word)};
  }
}

/// An element's kind follows from what it turned out to hold.
Node closed(Node node) {
  if (node.children.empty()) return node;
  Node& first = node.children.front();
  if (node.children.size() == 1 && first.key.empty() && node.key != "data") {
    first.key = node.key;
    return std::move(first);
  }
  node.kind = first.key.empty() || first.key == "_" ? Kind::list : Kind::map;
  if (node.kind == Kind::map) check_keys(node);
  return node;
}

}  // namespace

Node parse_opencv_xml(std::string_view text) {
  std::vector<Node> open(1);
  int line = 1;
  int values = 0;
  const auto pass = [&](std::size_t count) {
    line += static_cast<int>(std::ranges::count(text.substr(0, count), '\n'));
    text.remove_prefix(count);
  };
  for (std::size_t start = text.find('<'); start != std::string_view::npos; start = text.find('<')) {
    if (open.size() > 1) add_words(text.substr(0, start), line, open.back(), values);
    pass(start);
    const std::string_view ending = text.starts_with("<!--") ? "-->" : ">";
    const std::size_t end = text.find(ending);
    if (end == std::string_view::npos) break;
    const std::string_view tag = text.substr(1, end - 1);
    if (tag.starts_with('/')) {
      if (open.size() == 1 || open.back().key != tag.substr(1, tag.find_first_of(kSpaces) - 1))
        throw Error("it is not valid XML: line {} closes an element that is not open", line);
      Node done = closed(std::move(open.back()));
      open.pop_back();
      open.back().children.push_back(std::move(done));
    } else if (!tag.starts_with('?') && !tag.starts_with('!') && !tag.ends_with('/')) {
      if (open.size() > kMaxTreeDepth)
        throw Error("line {}: it is nested too deeply to be a calibration", line);
      count_value(values);
      open.push_back({.line = line, .key = std::string(tag.substr(0, tag.find_first_of(kSpaces)))});
    }
    pass(end + ending.size());
  }
  if (open.size() > 1 || open.front().children.empty()) throw Error("it is not valid XML: it ends too soon");
  return std::move(open.front().children.front());
}

}  // namespace seamline

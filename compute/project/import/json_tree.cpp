#include <nlohmann/json.hpp>

#include "compute/core/error.h"
#include "compute/project/import/field.h"

namespace seamline {
namespace {

using Json = nlohmann::json;
using Kind = Node::Kind;

class TreeBuilder final : public Json::json_sax_t {
 public:
  bool null() override { return add({}); }
  bool boolean(bool value) override { return add({.kind = Kind::flag, .number = value ? 1.0 : 0.0}); }
  bool number_integer(number_integer_t value) override { return add_number(static_cast<double>(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add_number(static_cast<double>(value)); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add_number(value); }
  bool string(string_t& value) override { return add({.kind = Kind::text, .text = std::move(value)}); }
  bool binary(binary_t& /*value*/) override { return add({}); }
  bool start_object(std::size_t /*size*/) override { return enter(Kind::map); }
  bool start_array(std::size_t /*size*/) override { return enter(Kind::list); }
  bool end_object() override {
    check_keys(*open_.back());
    return end_array();
  }
  bool end_array() override {
    open_.pop_back();
    return true;
  }
  bool key(string_t& name) override {
    key_ = std::move(name);
    return true;
  }
  bool parse_error(std::size_t /*byte*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view whole = error.what();
    const std::size_t start = whole.find("] ") + 2;
    throw Error("it is not valid JSON: {:.200}", whole.substr(start, whole.find("; last read") - start));
  }

  [[nodiscard]] Node root() && { return std::move(top_.children.front()); }

 private:
  bool add(Node node) {
    count_value(count_);
    node.key = std::exchange(key_, {});
    open_.back()->children.push_back(std::move(node));
    return true;
  }
  bool add_number(double value) { return add({.kind = Kind::number, .number = value}); }
  bool enter(Kind kind) {
    if (open_.size() > kMaxTreeDepth) throw Error("it is nested too deeply to be a project");
    add({.kind = kind});
    open_.push_back(&open_.back()->children.back());
    return true;
  }

  Node top_;
  std::vector<Node*> open_{&top_};
  std::string key_;
  int count_ = 0;
};

}  // namespace

Node parse_json(std::string_view text) {
  constexpr bool kWholeText = true;
  constexpr bool kAllowComments = true;
  TreeBuilder builder;
  Json::sax_parse(text, &builder, Json::input_format_t::json, kWholeText, kAllowComments);
  return std::move(builder).root();
}

}  // namespace seamline

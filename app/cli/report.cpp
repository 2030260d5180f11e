#include "app/cli/report.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/console.h"

namespace seamline::cli {
namespace {

using Json = nlohmann::ordered_json;

// NOLINTBEGIN(misc-no-recursion): a report is a tree, a few levels deep.
struct ToJson {
  Json operator()(std::monostate /*null*/) const { return nullptr; }
  Json operator()(const auto& scalar) const { return scalar; }
  Json operator()(const Report::List& items) const {
    Json array = Json::array();
    for (const Report& item : items) array.push_back(std::visit(*this, item.value()));
    return array;
  }
  Json operator()(const Report::Fields& fields) const {
    Json object = Json::object();
    for (const auto& [name, report] : fields) object[name] = std::visit(*this, report.value());
    return object;
  }
};

/// Scalars and lists of them give a line's worth without its end; the rest gives whole lines.
struct ToText {
  std::string indent;

  std::string operator()(std::monostate /*null*/) const { return {}; }
  std::string operator()(bool flag) const { return flag ? "yes" : "no"; }
  std::string operator()(std::int64_t number) const { return std::to_string(number); }
  std::string operator()(double number) const { return fmt::format("{:.6g}", number); }
  std::string operator()(const std::string& text) const { return printable(text); }
  std::string operator()(const Report::List& items) const {
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i) {
      const std::string item = std::visit(ToText{indent + "    "}, items[i].value());
      if (item.ends_with('\n')) {
        text += fmt::format("{}{:<4}{}", indent, i, item.substr(indent.size() + 4));
      } else {
        text += (i == 0 ? "" : ", ") + item;
      }
    }
    return text;
  }
  std::string operator()(const Report::Fields& fields) const {
    std::size_t width = 0;
    for (const Report::Field& field : fields) width = std::max(width, field.name.size());
    std::string text;
    for (auto [name, report] : fields) {
      std::ranges::replace(name, '_', ' ');
      const std::string value = std::visit(ToText{indent + "  "}, report.value());
      if (value.ends_with('\n')) {
        text += fmt::format("{}{}\n{}", indent, name, value);
      } else if (!value.empty()) {
        text += fmt::format("{}{:<{}}  {}\n", indent, name, width, value);
      }
    }
    return text;
  }
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Report::Report(bool flag) : value_(flag) {}
Report::Report(int number) : value_(std::int64_t{number}) {}
Report::Report(std::int64_t number) : value_(number) {}
Report::Report(double number) : value_(number) {}
Report::Report(std::string text) : value_(std::move(text)) {}
Report::Report(std::string_view text) : value_(std::string(text)) {}
Report::Report(const char* text) : value_(std::string(text)) {}
Report::Report(List items) : value_(std::move(items)) {}
Report::Report(Fields fields) : value_(std::move(fields)) {}

std::string Report::json() const {
  // A file's name need not be UTF-8.
  return std::visit(ToJson{}, value_).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string Report::text() const {
  return std::visit(ToText{}, value_);
}

}  // namespace seamline::cli

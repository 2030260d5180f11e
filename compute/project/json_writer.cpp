#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "compute/core/names.h"
#include "compute/project/json.h"
#include "compute/project/png.h"
#include "compute/project/schema.h"

namespace seamline {
namespace {

std::string percent_encoded(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    text +=
        byte >= 0x80 || byte == '%' ? fmt::format("%{:02X}", byte) : std::string(1, static_cast<char>(byte));
  }
  return text;
}

/// Lays the text out itself, so that a point or a curve's key takes one line of a diff.
class Writer {
 public:
  explicit Writer(const ProjectFolder& folder) : folder_(folder) {}

  std::string document(Project& project) {
    open('{');
    (*this)(schema::kFormatKey, schema::kFormat);
    schema::fields(*this, project);
    close('}');
    return std::move(text_) + '\n';
  }

  template <class T>
  void operator()(std::string_view key, T& value, schema::Need /*need*/ = {}) {
    if constexpr (requires { value.has_value(); }) {
      if (value) (*this)(key, *value);
    } else {
      if constexpr (std::is_same_v<T, std::filesystem::path> || std::is_same_v<T, std::string>) {
        if (value.empty()) return;
      }
      next_line();
      print("\"{}\": ", key);
      write(value);
    }
  }

 private:
  template <class... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    text_ += fmt::format(format, std::forward<Values>(values)...);
  }
  void open(char bracket) {
    text_ += bracket;
    ++depth_;
    empty_ = true;
  }
  void next_line() {
    print("{}\n{:{}}", empty_ ? "" : ",", "", 2 * depth_);
    empty_ = false;
  }
  void close(char bracket) {
    --depth_;
    if (!empty_) print("\n{:{}}", "", 2 * depth_);
    text_ += bracket;
    empty_ = false;
  }

  /// A double gets the fewest digits that read back exactly.
  template <class Number>
  std::enable_if_t<std::is_arithmetic_v<Number>> write(Number value) {
    print("{}", value);
  }
  template <class Enum>
  std::enable_if_t<std::is_enum_v<Enum>> write(Enum value) {
    print("\"{}\"", name_of(value));
  }
  void write(PixelFormat format) { print("\"{}\"", describe(format).name); }
  void write(Rational value) { print("\"{}\"", value.to_string()); }
  void write(const Point& point) { print("[{}, {}]", point.x, point.y); }
  void write(const Vector& vector) { print("[{}, {}, {}]", vector.x, vector.y, vector.z); }
  template <std::size_t N>
  void write(const std::array<double, N>& values) {
    print("[{}]", fmt::join(values, ", "));
  }
  template <class Number>
  requires std::is_arithmetic_v<Number>
  void write(std::vector<Number>& values) { print("[{}]", fmt::join(values, ", ")); }
  void write(const Raster& raster) {
    raster ? print("\"{}{}\"", schema::kRasterPrefix, to_base64(png_of(raster))) : print("null");
  }
  void write(const Key& key) {
    print(R"(["{}", {}, "{}"])", key.time.to_string(), key.value, name_of(key.easing));
  }

  void write(const Curve& curve) {
    if (curve.keys().empty()) return write(curve.at(0));
    std::vector<Key> keys = curve.keys();
    open('{');
    (*this)(schema::kCurveKey, keys);
    close('}');
  }

  void write(const std::string& text) {
    text_ += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }

  void write(const std::filesystem::path& file) {
    const std::string stored = folder_.relative(file).string();
    try {
      text_ += nlohmann::json(stored).dump();
    } catch (const nlohmann::json::type_error&) {
      print("{{\"{}\": {}}}", schema::kEncodedPathKey, nlohmann::json(percent_encoded(stored)).dump());
    }
  }

  template <class T>
  void write(std::vector<T>& values) {
    open('[');
    for (T& value : values) {
      next_line();
      write(value);
    }
    close(']');
  }

  template <schema::Object T>
  void write(T& object) {
    open('{');
    schema::fields(*this, object);
    close('}');
  }

  const ProjectFolder& folder_;
  std::string text_;
  int depth_ = 0;
  bool empty_ = true;  ///< The innermost open bracket holds nothing yet.
};

}  // namespace

std::string write_json(Project project, const ProjectFolder& folder) {
  return Writer(folder).document(project);
}

}  // namespace seamline

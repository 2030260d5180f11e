#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <set>

#include "compute/core/error.h"
#include "compute/core/limits.h"
#include "compute/core/names.h"
#include "compute/project/file_bytes.h"
#include "compute/project/json.h"
#include "compute/project/mask_budget.h"
#include "compute/project/png.h"
#include "compute/project/schema.h"

namespace seamline {
namespace {

using Json = nlohmann::json;

/// A first pass that builds nothing. It refuses what the parser would take: a key given twice, of which
/// one would be dropped, and nesting or counts that cost memory out of all proportion.
class Screening final : public Json::json_sax_t {
 public:
  enum class Until { format, end };

  /// Returns the number of the format, or 0 if there is none.
  static double run(std::string_view text, Until until) {
    Screening screening;
    screening.until_ = until;
    Json::sax_parse(text, &screening);
    return screening.format_;
  }

  bool null() override { return count(); }
  bool boolean(bool /*value*/) override { return count(); }
  bool number_integer(number_integer_t value) override { return number(static_cast<double>(value)); }
  bool number_unsigned(number_unsigned_t value) override { return number(static_cast<double>(value)); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return number(value); }
  bool string(string_t& /*value*/) override { return count(); }
  bool binary(binary_t& /*value*/) override { return count(); }
  bool start_object(std::size_t /*size*/) override {
    constexpr int kMostObjects = 1'000'000;
    if (++objects_ > kMostObjects) throw Error("it has over {} objects, the limit", kMostObjects);
    return enter();
  }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }
  bool key(string_t& name) override {
    constexpr std::size_t kMostKeys = 1000;
    if (!keys_.back().insert(name).second)
      throw Error("the key \"{:.60}\" is given twice in one place", name);
    if (keys_.back().size() > kMostKeys) throw Error("it has over {} keys in one place", kMostKeys);
    at_format_ = keys_.size() == 1 && name == schema::kFormatKey;
    return true;
  }
  bool parse_error(std::size_t /*byte*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find(' ') + 1);  // The library's number for the error.
    throw Error("it is not valid JSON: {:.200}", reason.substr(0, reason.find("; last read")));
  }

 private:
  bool count() {
    constexpr int kMostValues = 32'000'000;
    if (++values_ > kMostValues) throw Error("it has over {} values, the limit", kMostValues);
    at_format_ = false;
    return true;
  }
  bool number(double value) {
    if (at_format_) format_ = value;
    const bool found = at_format_;
    return count() && !(found && until_ == Until::format);
  }
  bool enter() {
    constexpr std::size_t kDeepest = 32;
    if (keys_.size() == kDeepest) throw Error("it is nested too deeply to be a project");
    keys_.emplace_back();
    return count();
  }
  bool leave() {
    keys_.pop_back();
    return true;
  }

  Until until_ = Until::end;
  std::vector<std::set<std::string>> keys_;
  int values_ = 0, objects_ = 0;
  bool at_format_ = false;
  double format_ = 0;
};

/// Masks are decoded last, so that too many are refused from their headers alone.
class PendingMasks {
 public:
  /// `raster` stays where it is until decode().
  void add(Raster& raster, std::string png, std::string place) {
    bytes_ += png.size();
    if (bytes_ > kMaxProjectMebibytes << 20)
      throw Error("the masks' files are over {} MiB in all, the limit", kMaxProjectMebibytes);
    if (masks_.size() == kMostMasks) throw Error("there are over {} masks, the limit", kMostMasks);
    budget_.add_pixels(png_size(png));
    masks_.push_back({&raster, std::move(png), std::move(place)});
  }

  void decode() {
    for (Mask& mask : masks_) {
      try {
        *mask.raster = raster_from_png(std::exchange(mask.png, {}));
      } catch (const Error& error) {
        throw Error("{}: {}", mask.place, error.what());
      }
      budget_.add_memory(*mask.raster);
    }
  }

 private:
  static constexpr std::size_t kMostMasks = std::size_t{kMaxCameras} * (kMaxSeamKeys + 1000);

  struct Mask {
    Raster* raster;
    std::string png, place;
  };

  std::vector<Mask> masks_;
  MaskBudget budget_;
  std::size_t bytes_ = 0;
};

/// What the readers of one file share.
struct Loading {
  const ProjectFolder& folder;
  PendingMasks masks;
  std::size_t path_bytes = 0;
};

std::optional<std::string> percent_decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    if (byte == '%') {
      const std::string_view digits = text.substr(i + 1, 2);
      const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr;
      if (end - digits.data() != 2) return std::nullopt;
      i += 2;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

/// Reads one JSON value, whose place in the file its messages name.
class Reader {
 public:
  Reader(const Json& json, std::string place, Loading& loading)
      : json_(json), place_(std::move(place)), loading_(loading) {}

  template <class T>
  void operator()(std::string_view key, T& value, schema::Need need = schema::Need::optional) {
    known_.push_back(key);
    const std::string place = place_.empty() ? std::string(key) : fmt::format("{}.{}", place_, key);
    if (const auto found = json_.find(key); found != json_.end()) {
      Reader(*found, place, loading_).read(value);
    } else if (need == schema::Need::required) {
      throw Error("{} is missing", place);
    }
  }

  /// An unknown key is a slip of the hand, and saving would drop it.
  void refuse_other_keys() const {
    for (auto item = json_.begin(); item != json_.end(); ++item) {
      if (std::ranges::find(known_, item.key()) == known_.end()) {
        throw Error("{} has the unknown key \"{:.60}\"; its keys are {}", place_.empty() ? "it" : place_,
                    item.key(), fmt::join(known_, ", "));
      }
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view wanted) const {
    throw Error("{} is {:.60}; it must be {}", place_, json_.dump(), wanted);
  }
  [[nodiscard]] std::string_view text() const {
    return json_.is_string() ? std::string_view(json_.get_ref<const std::string&>()) : std::string_view();
  }
  template <class T>
  void read_item(std::size_t i, T& value) const {
    Reader(json_[i], fmt::format("{}[{}]", place_, i), loading_).read(value);
  }
  template <class... Values>
  void read_items(std::string_view wanted, Values&... values) const {
    if (!json_.is_array() || json_.size() != sizeof...(values)) refuse(wanted);
    std::size_t i = 0;
    (read_item(i++, values), ...);
  }

  void read(bool& value) {
    if (!json_.is_boolean()) refuse("true or false");
    value = json_.get<bool>();
  }
  void read(double& value) {
    if (!json_.is_number()) refuse("a number");
    value = json_.get<double>();
  }
  template <std::signed_integral Whole>
  void read(Whole& value) {
    // Below 2^53, a double holds every whole number.
    constexpr double kLargest = std::min(static_cast<double>(std::numeric_limits<Whole>::max()), 9e15);
    const double number = json_.is_number() ? json_.get<double>() : 0.5;
    if (number != std::floor(number)) refuse("a whole number");
    if (std::abs(number) > kLargest) refuse("far smaller");
    value = static_cast<Whole>(number);
  }
  template <class Enum>
  std::enable_if_t<std::is_enum_v<Enum>> read(Enum& value) {
    // Some names, such as "709", invite leaving the quotes off.
    const auto named = value_named<Enum>(json_.is_number() ? json_.dump() : text());
    if (!named) refuse(fmt::format("one of {}", fmt::join(kNames<Enum>, ", ")));
    value = *named;
  }
  void read(PixelFormat& value) {
    const auto named = find_pixel_format(text());
    if (!named) refuse("the name of a pixel format, such as \"yuv420p\"");
    value = *named;
  }
  void read(Rational& value) {
    const auto parsed = Rational::parse(json_.is_number() ? json_.dump() : text());
    if (!parsed) refuse("a number or a fraction, such as \"30000/1001\"");
    value = *parsed;
  }
  void read(Point& point) { read_items("[x, y]", point.x, point.y); }
  void read(Vector& vector) { read_items("[x, y, z]", vector.x, vector.y, vector.z); }
  void read(Key& key) { read_items("[time, value, easing]", key.time, key.value, key.easing); }
  template <std::size_t N>
  void read(std::array<double, N>& values) {
    if (!json_.is_array() || json_.size() != N) refuse(fmt::format("a list of {} numbers", N));
    for (std::size_t i = 0; i < N; ++i) read_item(i, values[i]);
  }

  void read(Curve& curve) {
    if (json_.is_number()) {
      curve = json_.get<double>();
      return;
    }
    if (!json_.is_object()) refuse("a number or a curve");
    std::vector<Key> keys;
    (*this)(schema::kCurveKey, keys, schema::Need::required);
    refuse_other_keys();
    if (keys.empty()) refuse("a number or a curve with at least one key");
    try {
      curve = Curve(std::move(keys));
    } catch (const Error& error) {
      throw Error("{}: {}", place_, error.what());
    }
  }

  void read(std::string& value) {
    if (!json_.is_string()) refuse("text");
    value = text();
  }
  void read(std::filesystem::path& file) {
    std::optional<std::string> stored(text());
    if (json_.is_object()) {
      (*this)(schema::kEncodedPathKey, *stored, schema::Need::required);
      refuse_other_keys();
      stored = percent_decoded(*stored);
    }
    if (!stored || !ProjectFolder::is_path(*stored)) refuse("a file's path");
    file = loading_.folder.resolve(*stored);
    constexpr std::size_t kMostMebibytes = 16;
    loading_.path_bytes += file.native().size();
    if (loading_.path_bytes > kMostMebibytes << 20)
      throw Error("its paths are over {} MiB in all, the limit; name a sequence by its pattern",
                  kMostMebibytes);
  }

  void read(Raster& raster) {
    if (json_.is_null()) return;
    const bool embedded = text().starts_with(schema::kRasterPrefix);
    std::filesystem::path file;
    if (!embedded) read(file);
    const std::string place = embedded ? place_ : fmt::format("{}, {}", place_, file.string());
    try {
      loading_.masks.add(
          raster, embedded ? from_base64(text().substr(schema::kRasterPrefix.size())) : file_bytes(file),
          place);
    } catch (const Error& error) {
      throw Error("{}: {}", place, error.what());
    }
  }

  template <class T>
  void read(std::optional<T>& value) {
    if (!json_.is_null()) read(value.emplace());
  }
  template <class T>
  void read(std::vector<T>& values) {
    if (!json_.is_array()) refuse("a list, in [ ]");
    // Every limit that validate() holds a list to is well inside this.
    constexpr std::size_t kMostBytes = 128 << 20;
    if (json_.size() > kMostBytes / sizeof(T))
      throw Error("{} has {} items, far past the limit", place_, json_.size());
    values.reserve(values.size() + json_.size());  // So that no pending mask moves.
    for (std::size_t i = 0; i < json_.size(); ++i) read_item(i, values.emplace_back());
  }
  template <schema::Object T>
  void read(T& object) {
    if (!json_.is_object()) refuse("an object, in { }");
    schema::fields(*this, object);
    refuse_other_keys();
  }

  const Json& json_;
  std::string place_;
  Loading& loading_;
  std::vector<std::string_view> known_;
};

}  // namespace

Project read_json(std::string_view text, const ProjectFolder& folder) {
  const double stated = Screening::run(text, Screening::Until::end);
  if (stated < 1) throw Error("it is not a Seamline project: it has no \"format\" number");
  if (stated > schema::kFormat) {
    throw Error(
        "it is in format {}, from a newer Seamline, and this one reads up to format {}; update Seamline",
        stated, schema::kFormat);
  }
  const Json json = Json::parse(text);
  Loading loading{folder};
  Reader reader(json, "", loading);
  int format = 0;
  reader(schema::kFormatKey, format);
  Project project;
  schema::fields(reader, project);
  reader.refuse_other_keys();
  loading.masks.decode();
  return project;
}

void check_json_size(std::string_view text) {
  Screening::run(text, Screening::Until::end);
}

bool is_newer_json(std::string_view text) {
  return Screening::run(text, Screening::Until::format) > schema::kFormat;
}

}  // namespace seamline

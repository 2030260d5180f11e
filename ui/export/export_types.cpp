#include "ui/export/export_types.h"

#include <QRegularExpression>
#include <algorithm>

#include "app/document/paths.h"
#include "compute/core/error.h"

namespace seamline {
namespace {

constexpr auto kTypes = std::to_array<ExportType>({
    {QT_TRANSLATE_NOOP("seamline::ExportDialog", "MP4 video"), "mp4", OutputKind::video},
    {QT_TRANSLATE_NOOP("seamline::ExportDialog", "QuickTime video"), "mov", OutputKind::video},
    {QT_TRANSLATE_NOOP("seamline::ExportDialog", "Matroska video"), "mkv", OutputKind::video},
    {QT_TRANSLATE_NOOP("seamline::ExportDialog", "JPEG still"), "jpg", OutputKind::still},
    {QT_TRANSLATE_NOOP("seamline::ExportDialog", "PNG still"), "png", OutputKind::still},
    {QT_TRANSLATE_NOOP("seamline::ExportDialog", "TIFF still"), "tif", OutputKind::still},
    {QT_TRANSLATE_NOOP("seamline::ExportDialog", "OpenEXR still"), "exr", OutputKind::still},
    {QT_TRANSLATE_NOOP("seamline::ExportDialog", "JPEG sequence"), "jpg", OutputKind::sequence},
    {QT_TRANSLATE_NOOP("seamline::ExportDialog", "PNG sequence"), "png", OutputKind::sequence},
    {QT_TRANSLATE_NOOP("seamline::ExportDialog", "TIFF sequence"), "tif", OutputKind::sequence},
    {QT_TRANSLATE_NOOP("seamline::ExportDialog", "OpenEXR sequence"), "exr", OutputKind::sequence},
    {QT_TRANSLATE_NOOP("seamline::ExportDialog", "Y4M, uncompressed"), "y4m", OutputKind::y4m},
    {QT_TRANSLATE_NOOP("seamline::ExportDialog", "Raw frames"), "yuv", OutputKind::raw},
});

bool is_picture(const ExportType& type) {
  return type.kind == OutputKind::still || type.kind == OutputKind::sequence;
}

bool has_suffix(const ExportType& type, std::string_view suffix) {
  return type.suffix == suffix;
}

}  // namespace

std::span<const ExportType> export_types() {
  return kTypes;
}

int export_type_of(const QString& file) {
  try {
    const OutputKind kind = output_kind(to_path(file));
    const QString suffix =
        file.section('.', -1).toLower().replace("jpeg", "jpg").replace("tiff", "tif").replace("raw", "yuv");
    const auto* found = std::ranges::find_if(
        kTypes, [&](const ExportType& type) { return type.kind == kind && type.suffix == suffix; });
    return found == kTypes.end() ? -1 : static_cast<int>(found - kTypes.begin());
  } catch (const Error&) {
    return -1;
  }
}

QString with_type(const QString& file, const ExportType& type) {
  static const QRegularExpression number("[-_]?%\\d*d");
  static const QRegularExpression lookalike("%(?=\\d*d)");
  const int old = export_type_of(file);
  const QString folder = file.first(file.lastIndexOf('/') + 1);
  QString stem = file.sliced(folder.size()).section('.', 0, old < 0 ? -1 : -2);
  const bool sequence = type.kind == OutputKind::sequence;
  const bool numbered =
      old < 0 ? sequence && stem.contains(number) : kTypes[old].kind == OutputKind::sequence;
  if (numbered && !sequence) stem.remove(number);
  // "reef%20dive" is a video's name, but would number a picture.
  if (!numbered && is_picture(type)) stem.replace(lookalike, "_");
  if (!numbered && sequence) stem += "-%05d";
  return folder + stem + '.' + type.suffix;
}

std::vector<Codec> codecs_of(const ExportType& type) {
  return type.kind == OutputKind::video ? codecs_for(std::string("video.") + type.suffix)
                                        : std::vector<Codec>();
}

std::vector<Depth> depths_of(const ExportType& type, const ExportSettings& settings) {
  using enum PixelFormat;
  if (has_suffix(type, "png") || has_suffix(type, "tif")) {
    return {{QT_TRANSLATE_NOOP("seamline::ExportDialog", "8-bit"), rgb24},
            {QT_TRANSLATE_NOOP("seamline::ExportDialog", "8-bit with alpha"), rgba},
            {QT_TRANSLATE_NOOP("seamline::ExportDialog", "16-bit"), rgb48},
            {QT_TRANSLATE_NOOP("seamline::ExportDialog", "16-bit with alpha"), rgba64}};
  }
  if (is_picture(type)) return {};
  if (settings.codec == Codec::prores)
    return {{QT_TRANSLATE_NOOP("seamline::ExportDialog", "10-bit 4:2:2"), yuv422p10},
            {QT_TRANSLATE_NOOP("seamline::ExportDialog", "10-bit 4:4:4"), yuv444p10}};
  std::vector<Depth> depths{{QT_TRANSLATE_NOOP("seamline::ExportDialog", "8-bit 4:2:0"), yuv420p},
                            {QT_TRANSLATE_NOOP("seamline::ExportDialog", "10-bit 4:2:0"), yuv420p10}};
  if (type.kind != OutputKind::video || settings.codec == Codec::ffv1) {
    depths.insert(depths.end(), {{QT_TRANSLATE_NOOP("seamline::ExportDialog", "10-bit 4:2:2"), yuv422p10},
                                 {QT_TRANSLATE_NOOP("seamline::ExportDialog", "16-bit 4:4:4"), yuv444p16}});
  }
  return depths;
}

bool has_quality(const ExportType& type, const ExportSettings& settings) {
  return has_suffix(type, "jpg") || (type.kind == OutputKind::video && settings.codec != Codec::ffv1);
}

bool has_bit_rate(const ExportType& type, const ExportSettings& settings) {
  return type.kind == OutputKind::video && settings.codec != Codec::ffv1 && settings.codec != Codec::prores;
}

bool has_matrix(const ExportType& type) {
  return !is_picture(type);
}

bool has_range(const ExportType& type, const ExportSettings& settings) {
  return has_matrix(type) && settings.codec != Codec::prores;
}

ExportSettings suited_to(const ExportType& type, ExportSettings settings) {
  if (std::ranges::count(codecs_of(type), settings.codec) == 0) settings.codec.reset();
  if (std::ranges::count(depths_of(type, settings), settings.pixels,
                         [](const Depth& depth) { return std::optional(depth.pixels); }) == 0) {
    settings.pixels.reset();
  }
  if (!has_quality(type, settings)) settings.quality.reset();
  if (!has_bit_rate(type, settings)) settings.kilobits_per_second.reset();
  if (!has_matrix(type)) settings.matrix.reset();
  if (!has_range(type, settings)) settings.range.reset();
  return settings;
}

}  // namespace seamline

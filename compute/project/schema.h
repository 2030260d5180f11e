// The keys of a .seamline file, each stated once for the reader and the writer.
//
// Saved files must open for ever: never rename a key or a name in compute/core/names.h, or change what it
// means. A new key raises kFormat, and its default must give what projects without it gave.
#pragma once

#include "compute/core/project.h"

namespace seamline::schema {

inline constexpr int kFormat = 1;
inline constexpr std::string_view kFormatKey = "format";
/// A curve that is not constant is an object with this key.
inline constexpr std::string_view kCurveKey = "keys";
/// So is a path that is not UTF-8, which a JSON string cannot hold.
inline constexpr std::string_view kEncodedPathKey = "percent_encoded";

/// A key that is not required keeps its default when a file leaves it out.
enum class Need { optional, required };

template <class Io>
void fields(Io& io, Size& size) {
  io("width", size.width, Need::required);
  io("height", size.height, Need::required);
}

template <class Io>
void fields(Io& io, FormatOverride& format) {
  io("pixel_format", format.pixels);
  io("size", format.size);
  io("rate", format.rate);
  io("matrix", format.matrix);
  io("range", format.range);
  io("transfer", format.transfer);
  io("primaries", format.primaries);
  io("chroma_siting", format.siting);
  io("stride_bytes", format.stride_bytes);
  io("header_bytes", format.header_bytes);
  io("black_level", format.black_level);
  io("white_level", format.white_level);
  io("gains", format.gains);
  io("software_decode", format.software_decode);
}

template <class Io>
void fields(Io& io, Source& source) {
  io("files", source.files, Need::required);
  io("track", source.track);
  io("offset_seconds", source.offset_seconds);
  io("override", source.format);
}

template <class Io>
void fields(Io& io, Orientation& orientation) {
  io("yaw_degrees", orientation.yaw_degrees);
  io("pitch_degrees", orientation.pitch_degrees);
  io("roll_degrees", orientation.roll_degrees);
}

template <class Io>
void fields(Io& io, Lens& lens) {
  io("model", lens.model, Need::required);
  io("focal_pixels", lens.focal_pixels, Need::required);
  io("aspect", lens.aspect);
  io("shift_pixels", lens.shift_pixels);
  io("shear_pixels", lens.shear_pixels);
  io("radial", lens.radial);
  io("k", lens.k);
  io("tangential", lens.tangential);
  io("xi", lens.xi);
  io("alpha", lens.alpha);
}

template <class Io>
void fields(Io& io, Translation& translation) {
  io("offset", translation.offset);
  io("plane_yaw_degrees", translation.plane_yaw_degrees);
  io("plane_pitch_degrees", translation.plane_pitch_degrees);
}

template <class Io>
void fields(Io& io, Crop& crop) {
  io("shape", crop.shape, Need::required);
  io("left", crop.left);
  io("right", crop.right);
  io("top", crop.top);
  io("bottom", crop.bottom);
}

template <class Io>
void fields(Io& io, PolygonMask& mask) {
  io("role", mask.role);
  io("points", mask.points, Need::required);
}

template <class Io>
void fields(Io& io, Correction& correction) {
  io("exposure_stops", correction.exposure_stops);
  io("red_gain", correction.red_gain);
  io("blue_gain", correction.blue_gain);
  io("vignetting", correction.vignetting);
  io("vignetting_shift_pixels", correction.vignetting_shift_pixels);
  io("gamma", correction.gamma);
  io("response", correction.response);
}

template <class Io>
void fields(Io& io, Camera& camera) {
  io("source", camera.source, Need::required);
  io("enabled", camera.enabled);
  io("size", camera.size, Need::required);
  io("lens", camera.lens, Need::required);
  io("orientation", camera.orientation);
  io("position_metres", camera.position_metres);
  io("translation", camera.translation);
  io("crop", camera.crop);
  io("polygons", camera.masks);
  io("correction", camera.correction);
}

template <class Io>
void fields(Io& io, Output& output) {
  io("size", output.size, Need::required);
  io("projection", output.projection);
  io("view", output.view);
  io("fov_degrees", output.fov_degrees);
  io("sampling", output.sampling);
  io("rate", output.rate);
}

template <class Io>
void fields(Io& io, Sound& sound) {
  io("from", sound.choice);
  io("camera", sound.camera);
  io("file", sound.file);
  io("offset_seconds", sound.offset_seconds);
}

template <class Io>
void fields(Io& io, ExportSettings& settings) {
  io("codec", settings.codec);
  io("pixel_format", settings.pixels);
  io("matrix", settings.matrix);
  io("range", settings.range);
  io("quality", settings.quality);
}

template <class Io>
void fields(Io& io, Project& project) {
  io("sources", project.sources, Need::required);
  io("cameras", project.cameras, Need::required);
  io("horizon", project.horizon);
  io("stitch_distance_metres", project.stitch_distance_metres);
  io("blend", project.blend);
  io("feather_degrees", project.feather_degrees);
  io("output", project.output, Need::required);
  io("sound", project.sound);
  io("export", project.export_settings);
}

/// The values that are JSON objects.
template <class T>
concept Object = requires(int io, T value) {
  fields(io, value);
};

}  // namespace seamline::schema

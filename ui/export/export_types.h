// The kinds of file that the export dialog offers, and the settings that go with each.
#pragma once

#include <QString>
#include <span>

#include "compute/media/write/writer.h"

namespace seamline {

struct ExportType {
  const char* title;
  const char* suffix;
  OutputKind kind;
};

[[nodiscard]] std::span<const ExportType> export_types();
/// The index of the type that a name stands for; -1 for none.
[[nodiscard]] int export_type_of(const QString& file);
/// The name with the type's suffix, and with a frame number only if it is a sequence.
[[nodiscard]] QString with_type(const QString& file, const ExportType& type);

struct Depth {
  const char* title;
  PixelFormat pixels;
};

[[nodiscard]] std::vector<Codec> codecs_of(const ExportType& type);
[[nodiscard]] std::vector<Depth> depths_of(const ExportType& type, const ExportSettings& settings);
[[nodiscard]] bool has_quality(const ExportType& type, const ExportSettings& settings);
[[nodiscard]] bool has_bit_rate(const ExportType& type, const ExportSettings& settings);
[[nodiscard]] bool has_matrix(const ExportType& type);
[[nodiscard]] bool has_range(const ExportType& type, const ExportSettings& settings);

/// Without whatever the type cannot take.
[[nodiscard]] ExportSettings suited_to(const ExportType& type, ExportSettings settings);

}  // namespace seamline

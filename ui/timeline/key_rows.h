#pragma once

#include <QPixmap>
#include <vector>

#include "app/document/edits/key_edits.h"

namespace seamline {

/// One row of the keyframe lane: the seams, all the strokes, or a parameter that is animated.
struct KeyRow {
  QString title;
  std::optional<Parameter> parameter;
  bool baked = false;
  std::vector<Curve> curves;
  QPixmap graph;  ///< Null when out of date.
};

/// The seams' row is first, and the strokes' second if there are any. Rows whose curves are as they were in
/// `before` keep their graphs.
[[nodiscard]] std::vector<KeyRow> key_rows(const Project& project, const std::vector<KeyRow>& before);

[[nodiscard]] QColor colour_of(const KeyTrack& track);

/// The curves from one time to another, each scaled to fill the height. It takes as long for any number of
/// keys.
[[nodiscard]] QPixmap graph_of(const KeyRow& row, double from_seconds, double to_seconds, QSize size,
                               double pixel_ratio);

}  // namespace seamline

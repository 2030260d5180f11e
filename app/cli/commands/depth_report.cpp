#include "app/cli/commands/depth_report.h"

#include <fmt/format.h>

#include "compute/core/names.h"

namespace seamline::cli {
namespace {

constexpr std::array<std::string_view, 6> kTroubles{"blank",       "no_match",  "swapped",
                                                    "short_range", "row_error", "reordered"};
constexpr std::array<std::string_view, 3> kShapes{"pinhole", "equal_angle", "equirect"};

Report describe_range(DisparityRange range) {
  return Report::List{range.min, range.max};
}

}  // namespace

Report::Fields describe_depth(const DepthExportResult& result, const Project& project) {
  const DepthMap& map = result.last;
  const kernels::DepthView& view = map.view;
  Report::List hints;
  for (const DepthHint& hint : map.hints) {
    hints.emplace_back(Report::Fields{{"kind", kTroubles.at(static_cast<int>(hint.trouble))},
                                      {"text", hint.text},
                                      {"disparities", hint.range ? describe_range(*hint.range) : Report()}});
  }
  Report::Fields geometry{{"projection", kShapes.at(static_cast<int>(view.shape))},
                          {"focal", Report::List{1.0 * view.focal.x, 1.0 * view.focal.y}},
                          {"centre", Report::List{1.0 * view.centre.x, 1.0 * view.centre.y}}};
  Report::Fields fields{{"content", kContents.at(static_cast<int>(result.content))},
                        {"unit", result.unit},
                        {"distance_unit", map.unit == DepthUnit::metres ? "metres" : "relative"},
                        {"method", name_of(project.depth.method)},
                        {"valid_fraction", result.valid_fraction}};
  if (map.pair) {
    geometry.insert(geometry.end(), {{"baseline", 1.0 * view.baseline},
                                     {"disparity_at_infinity", 1.0 * view.disparity_at_infinity}});
    fields.insert(fields.end(),
                  {{"pair", Report::List{map.pair->first, map.pair->second}},
                   {"disparities", describe_range(map.range)},
                   {"row_error_pixels", map.rows ? Report(map.rows->measured_pixels) : Report()},
                   {"remaining_row_error_pixels", map.rows ? Report(map.rows->remaining_pixels) : Report()}});
  }
  if (result.content == DepthContent::colour) {
    fields.push_back({"colours", Report::Fields{{"quantity", result.scale.quantity == DepthQuantity::distance
                                                                 ? "distance"
                                                                 : "disparity"},
                                                {"darkest", 1.0 * result.scale.farthest},
                                                {"brightest", 1.0 * result.scale.nearest}}});
  }
  fields.insert(fields.end(), {{"geometry", geometry}, {"hints", hints}});
  return fields;
}

std::string summary_of(const DepthExportResult& result) {
  const DepthMap& map = result.last;
  const char* distance_unit = map.unit == DepthUnit::metres ? "m" : "(relative)";
  std::string text =
      result.content == DepthContent::disparity ? "Disparity in pixels"
      : result.unit == "relative"
          ? fmt::format("Relative distance, where 1 is {}", map.pair ? "the baseline" : "the rig's radius")
      : result.content == DepthContent::distance
          ? "Distance in " + result.unit
          : fmt::format("Colours from {:.3g} (dark) to {:.3g} (bright) {}", result.scale.farthest,
                        result.scale.nearest,
                        result.scale.quantity == DepthQuantity::distance ? distance_unit : "px");
  text += fmt::format("; {:.0f}% valid", 100 * result.valid_fraction);
  if (map.pair) text += fmt::format("; searched {}:{}", map.range.min, map.range.max);
  if (map.rows) {
    text += fmt::format("; row error {:.2f} px", map.rows->measured_pixels);
    if (map.rows->correction != RowError{})
      text += fmt::format(", corrected to {:.2f}", map.rows->remaining_pixels);
  }
  return text + "\n";
}

}  // namespace seamline::cli

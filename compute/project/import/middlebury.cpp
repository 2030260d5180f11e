// Middlebury's calib.txt: lines of key=value, with matrices as in MATLAB and the baseline in millimetres.

#include "compute/project/import/calibrated_camera.h"
#include "compute/project/import/readers.h"

namespace seamline {
namespace {

/// The same lines as YAML.
std::string as_yaml(std::string_view text) {
  std::string yaml;
  bool in_word = false;
  bool in_matrix = false;
  for (const char letter : text) {
    const bool parts = letter == ' ' || letter == '\t' || letter == ';';
    if (parts && in_word && in_matrix) yaml += ',';
    if (letter == '=') {
      yaml += ": ";
    } else if (!parts) {
      yaml += letter;
    }
    in_matrix = letter == '[' || (in_matrix && letter != ']');
    in_word = !parts && letter != '[';
  }
  return yaml;
}

}  // namespace

void read_middlebury(std::string_view text, Draft& draft, Size usual_size) {
  draft.scope = Scope::rig;
  const Node tree = parse_yaml(as_yaml(text));
  const Field root(tree);
  const Size size = root.has("width") ? size_of(root["width"], root["height"]) : usual_size;
  const double left_centre = root["cam0"].numbers(9)[2];
  for (int side = 0; side < 2; ++side) {
    const std::vector<double> k = root[stand_in_name(side)].numbers(9);
    const double centre = side == 0 ? k[2] : left_centre + root["doffs"].number(k[2] - left_centre);
    add_calibrated(calibrated_camera(size, LensModel::rectilinear, {k[0], k[4], centre, k[5]}), {}, draft);
    draft.project.cameras.back().position_metres.x = (side - 0.5) * root["baseline"].positive() / 1000;
  }
}

}  // namespace seamline

#include "compute/project/import/foreign_file.h"

#include <algorithm>

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/project/file_bytes.h"
#include "compute/project/import/readers.h"

namespace seamline {
namespace {

void read_tree(const Node& tree, Draft& draft) {
  const Field root(tree);
  if (root.has("project")) return read_ptgui_json(root, draft);
  if (root.has("pano") || root.has("inputs")) return read_videostitch(root, draft);
  if (root.has("rig")) return read_videostitch_preset(root, draft);
  if (root.has("cam0")) return read_kalibr(root, draft);
  if (root.has("value0")) return read_basalt(root, draft);
  if (root.has("calib_dimension")) return read_gyroflow(root, draft);
  if (root.has("pinhole")) return read_boofcv(root, draft);
  if (is_opencv_stereo(root)) return read_opencv_stereo(root, draft);
  if (is_opencv(root)) return read_opencv(root, draft);
  throw Error(
      "it has the keys of no PTGui or VideoStitch project, and of no Kalibr, Basalt, OpenCV, Gyroflow or "
      "BoofCV "
      "calibration");
}

}  // namespace

OpenedProject read_foreign_file(std::string bytes, const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().native());
  if (bytes.starts_with("# PTGui Trial")) {
    throw Error("the trial version of PTGui encrypts its projects; save it again with a full version");
  }
  if ((extension == ".ptv" || extension == ".vah") && bytes.starts_with('{') &&
      bytes.find('\0') != std::string::npos && bytes[1] != '\0') {
    throw Error("it is binary, as VideoStitch's UBJSON is; only its JSON projects can be read");
  }
  const std::string text = text_of(std::move(bytes));
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  Draft draft(path);
  if (extension == ".pto") {
    read_hugin(text, draft);
  } else if (extension == ".pts" && (start == std::string::npos || text[start] != '{')) {
    read_ptgui_text(text, draft);
  } else {
    read_tree(extension == ".yaml" || extension == ".yml" ? parse_yaml(text) : parse_json(text), draft);
  }
  return std::move(draft).finish();
}

}  // namespace seamline

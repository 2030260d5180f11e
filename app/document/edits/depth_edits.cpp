#include "app/document/edits/depth_edits.h"

#include <QDir>
#include <glm/glm.hpp>

#include "app/document/paths.h"
#include "compute/core/error.h"
#include "compute/core/geometry.h"
#include "compute/jobs/depth/depth_meter.h"

namespace seamline {
namespace {

bool look_one_way(const Project& project) {
  const auto axis = [&](int camera) { return rotation_of(project.cameras[camera].orientation, 0)[2]; };
  return glm::dot(axis(0), axis(1)) > std::cos(glm::radians(20.0));
}

}  // namespace

DepthSubject subject_of(const Project& project) {
  if (!project.depth.pair) return DepthSubject::rig;
  return project.depth.rectified && project.depth.calibration.empty() ? DepthSubject::rectified
                                                                      : DepthSubject::cameras;
}

void set_subject(Project& project, DepthSubject subject) {
  DepthSettings& depth = project.depth;
  if (subject == subject_of(project)) return;
  depth.disparities.reset();
  depth.rectified = subject == DepthSubject::rectified;
  if (subject != DepthSubject::cameras) depth.calibration.clear();
  if (subject == DepthSubject::rig) return depth.pair.reset();
  if (project.cameras.size() < 2) throw Error("a pair needs two cameras");
  if (!depth.pair) depth.pair = best_pair(project).value_or(CameraPair());
}

void set_pair_camera(Project& project, bool right, int camera) {
  if (!project.depth.pair) return;
  CameraPair& pair = *project.depth.pair;
  int& own = right ? pair.second : pair.first;
  int& other = right ? pair.first : pair.second;
  if (camera == other) other = own;
  own = camera;
}

double baseline_of(const Project& project) {
  const CameraPair pair = project.depth.pair.value_or(CameraPair{0, 0});
  return length(project.cameras[pair.second].position_metres - project.cameras[pair.first].position_metres);
}

void set_pair_geometry(Project& project, double baseline_metres, double focal_pixels) {
  if (baseline_metres < 0) throw Error("a baseline cannot be negative");
  const CameraPair pair = project.depth.pair.value_or(CameraPair());
  const bool stacked = project.cameras.back().crop.top > project.cameras.front().crop.top;
  turn_into_pair(project, {.layout = stacked ? PairLayout::top_bottom : PairLayout::side_by_side,
                           .focal_pixels = focal_pixels});
  project.depth.pair = pair;
  project.cameras.at(pair.first).position_metres = {-baseline_metres / 2, 0, 0};
  project.cameras.at(pair.second).position_metres = {baseline_metres / 2, 0, 0};
}

void split_source(Project& project, PairLayout layout) {
  const std::filesystem::path calibration = project.depth.calibration;
  turn_into_pair(project, {.layout = layout});
  project.depth.calibration = calibration;
}

bool is_stereo_project(const Project& project) {
  const DepthSettings& depth = project.depth;
  return project.cameras.size() == 2 && depth.pair &&
         (depth.rectified || !depth.calibration.empty() || look_one_way(project));
}

void find_stereo_pair(Project& project) {
  if (project.depth.pair || project.cameras.size() != 2) return;
  const Camera& left = project.cameras[0];
  const Camera& right = project.cameras[1];
  const bool unplaced = right.provenance == Provenance::guessed || right.provenance == Provenance::inferred;
  const bool flat = left.crop.shape != CropShape::circle && left.source != right.source;
  if (!look_one_way(project) && !(flat && unplaced)) return;
  project.depth.pair = CameraPair();
  // Cameras with no places were calibrated as if they turned about one point, which takes parallax for a
  // turn.
  project.depth.rectified = flat && left.position_metres == right.position_metres;
}

PairLayout likely_layout(Size size) {
  return 5 * size.width > 6 * size.height ? PairLayout::side_by_side : PairLayout::top_bottom;
}

QStringList stereo_calibration_wildcards() {
  return {"*.yml", "*.yaml", "*.xml", "*.json", "*.txt"};
}

ImportedProject open_stereo_pair(QStringList files) {
  files.sort(Qt::CaseInsensitive);
  std::vector<std::filesystem::path> footage;
  PairOptions options;
  for (const QString& file : files) {
    const std::filesystem::path path = to_path(QFileInfo(file).absoluteFilePath());
    if (!QDir::match(stereo_calibration_wildcards(), QFileInfo(file).fileName())) {
      footage.push_back(path);
    } else if (!std::exchange(options.calibration, path).empty()) {
      throw Error("{} is one of several calibrations among these files; choose one", path.string());
    }
  }
  if (footage.empty() || footage.size() > 2)
    throw Error("a stereo pair is two files, or one that holds both views, but {} were chosen",
                footage.size());
  if (footage.size() == 1) options.layout = likely_layout(new_project(footage).project.cameras.front().size);
  return pair_project(footage, options);
}

}  // namespace seamline

// Kalibr's camchain.
#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "compute/core/error.h"
#include "compute/project/import/calibrated_camera.h"
#include "compute/project/import/readers.h"

namespace seamline {
namespace {

void add_camera(const Field& field, Draft& draft) {
  const std::string_view model = field["camera_model"].text();
  const std::string_view distortion = field["distortion_model"].text("none");
  const bool has_two_terms = model == "ds" || model == "eucm";
  if (!has_two_terms && model != "pinhole" && model != "omni")
    field["camera_model"].refuse("pinhole, omni, ds or eucm");
  const std::size_t own = has_two_terms ? 2 : model == "omni" ? 1 : 0;
  const std::vector<double> values = field["intrinsics"].numbers(own + 4);
  Camera camera = calibrated_camera(size_of(field["resolution"]), LensModel::equidistant,
                                    {values[own], values[own + 1], values[own + 2], values[own + 3]});
  Lens& lens = camera.lens;
  const Field terms = field["distortion_coeffs"];
  LensCurve curve;
  if (model == "pinhole" && (distortion == "equidistant" || distortion == "equi")) {
    lens.model = LensModel::kannala_brandt;
    std::ranges::copy(terms.numbers(4), lens.k.begin());
  } else if (model == "pinhole" && distortion == "fov") {
    curve = field_of_view_curve(terms.item(0).positive());
  } else if (distortion != "none" && (has_two_terms || distortion != "radtan")) {
    field["distortion_model"].refuse(has_two_terms     ? "none"
                                     : model == "omni" ? "radtan or none"
                                                       : "radtan, equidistant, fov or none");
  } else if (model == "eucm") {
    curve = extended_unified_curve(values[0], values[1]);
  } else if (model == "ds") {
    lens.model = LensModel::double_sphere;
    lens.xi = values[0];
    lens.alpha = values[1];
  } else {
    lens.model = model == "omni" ? LensModel::mei : LensModel::brown_conrady;
    lens.xi = model == "omni" ? values[0] : 0;
    if (distortion == "radtan") set_opencv_distortion(lens, terms.numbers(4), draft);
  }
  if (field.sets_any({"timeshift_cam_imu"})) draft.omit("the time shifts from the IMU");
  add_calibrated(std::move(camera), curve, draft);
}

glm::dmat4 read_pose(const Field& field) {
  std::vector<double> rows = field.numbers(16);
  if (rows[12] != 0 || rows[13] != 0 || rows[14] != 0 || rows[15] != 1)
    field.fail("must end in the row 0, 0, 0, 1");
  const glm::dmat4 pose = glm::transpose(glm::make_mat4(rows.data()));
  if (!is_rotation(glm::dmat3(pose))) field.fail("is not a rotation and a translation");
  return pose;
}

using Poses = std::vector<glm::dmat4>;

/// How many cameras' T_cn_cnm1 tell another story than the poses.
int broken_links(const Poses& poses, std::span<const Field> cameras) {
  int count = 0;
  for (std::size_t i = 1; i < cameras.size(); ++i) {
    if (!cameras[i].has("T_cn_cnm1")) continue;
    const glm::dmat4 loop = glm::inverse(poses[i - 1]) * poses[i] * read_pose(cameras[i]["T_cn_cnm1"]);
    constexpr double kTraceAtFiveDegrees = 2.9924;
    count += loop[0][0] + loop[1][1] + loop[2][2] < kTraceAtFiveDegrees ? 1 : 0;
  }
  return count;
}

Poses poses_from_imu(std::span<const Field> cameras, Draft& draft) {
  Poses poses;
  Poses inverses;
  for (const Field& camera : cameras) {
    poses.push_back(camera.has("T_cam_imu") ? glm::inverse(read_pose(camera["T_cam_imu"]))
                                            : read_pose(camera["T_imu_cam"]));
    inverses.push_back(glm::inverse(poses.back()));
  }
  // Some SLAM systems keep Kalibr's key for the inverse.
  if (broken_links(inverses, cameras) < broken_links(poses, cameras)) {
    draft.note("Its poses from the IMU agree with T_cn_cnm1 only when inverted, so they are read that way.");
    poses = inverses;
  }
  if (const int count = broken_links(poses, cameras); count > 0) {
    draft.note(fmt::format(
        "T_cn_cnm1 contradicts the poses from the IMU for {} of the cameras; those from the IMU are used.",
        count));
  }
  draft.omit("the IMU's own pose");
  return poses;
}

}  // namespace

void read_kalibr(const Field& root, Draft& draft) {
  draft.scope = root.has("cam1") ? Scope::rig : Scope::lens;
  std::vector<Field> cameras;
  while (root.has(stand_in_name(cameras.size()))) {
    cameras.push_back(root[stand_in_name(cameras.size())]);
    add_camera(cameras.back(), draft);
  }
  if (root.has(stand_in_name(cameras.size() + 1))) root[stand_in_name(cameras.size())].fail("is missing");
  Poses poses{glm::dmat4(1)};
  if (std::ranges::all_of(
          cameras, [](const Field& camera) { return camera.has("T_cam_imu") || camera.has("T_imu_cam"); })) {
    poses = poses_from_imu(cameras, draft);
  }
  while (poses.size() < cameras.size()) {
    poses.push_back(poses.back() * glm::inverse(read_pose(cameras[poses.size()]["T_cn_cnm1"])));
  }
  set_poses(draft.project.cameras, poses);
}

}  // namespace seamline

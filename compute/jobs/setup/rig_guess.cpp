#include "compute/jobs/setup/rig_guess.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compute/core/geometry.h"

namespace seamline {
namespace {

using layout::Box;
using layout::ImageCircle;

glm::dvec2 extent_of(Size size) {
  return {size.width, size.height};
}

Point shift_to(glm::dvec2 place, Size size) {
  return {place.x - size.width / 2.0, place.y - size.height / 2.0};
}

/// Hundredths of a pixel are as far as a measurement goes, and keep the project's file readable.
glm::dvec2 tidy(glm::dvec2 pixels) {
  return glm::round(pixels * 100.0) / 100.0;
}

/// Masks the black bars that cut into a circle.
void mask_bars(Camera& camera, const Box& picture) {
  constexpr double kMargin = 2;  // Pixels that the sampler reaches.
  const glm::dvec2 frame = extent_of(camera.size);
  const auto exclude = [&](double left, double right, double top, double bottom) {
    PolygonMask mask{.points = {{left, top}, {right, top}, {right, bottom}, {left, bottom}}};
    for (Point& corner : mask.points) corner = corner - Point{0.5, 0.5};
    camera.masks.push_back(mask);
  };
  const Crop& crop = camera.crop;
  if (picture.low.x > std::max(0.0, crop.left)) exclude(0, picture.low.x + kMargin, 0, frame.y);
  if (picture.low.y > std::max(0.0, crop.top)) exclude(0, frame.x, 0, picture.low.y + kMargin);
  if (picture.high.x < std::min(frame.x, crop.right)) exclude(picture.high.x - kMargin, frame.x, 0, frame.y);
  if (picture.high.y < std::min(frame.y, crop.bottom)) exclude(0, frame.x, picture.high.y - kMargin, frame.y);
}

/// A rim that is nearly round and partly hidden is more likely shaded by the rig than squeezed. A squeeze is
/// usually from one of the common shapes of frame, which gives it exactly.
double aspect_of(const ImageCircle& circle, Size size) {
  const double measured = circle.rim.radii.y / circle.rim.radii.x;
  const bool whole = circle.support > 0.95;
  if (!whole && std::abs(std::log(measured)) < 0.08) return 1;
  for (const double shape : {2.0, 16.0 / 9, 1.5, 4.0 / 3, 1.0, 0.5}) {
    const double exact = shape * size.height / size.width;
    if (std::abs(measured / exact - 1) < (whole ? 0.003 : 0.035) && measured != 1) return exact;
  }
  return measured;
}

Camera circular_camera(const FirstLook& look, const ImageCircle& circle, double degrees) {
  const glm::dvec2 centre = tidy(circle.rim.centre);
  const glm::dvec2 clear = tidy(circle.rim.radii * circle.clear);
  Camera camera = fisheye(look.size, 2 * circle.rim.radii.x, degrees, shift_to(centre, look.size));
  camera.lens.aspect = aspect_of(circle, look.size);
  camera.crop = {CropShape::circle, centre.x - clear.x, centre.x + clear.x, centre.y - clear.y,
                 centre.y + clear.y};
  if (!look.frame.blank) mask_bars(camera, look.frame.picture);
  return camera;
}

Camera full_frame_camera(const FirstLook& look, std::size_t count) {
  const Box& picture = look.frame.picture;
  // Bars come in pairs; a single one may be a dark part of the scene.
  const bool barred = !look.frame.blank && picture.size() != extent_of(look.size) &&
                      length(shift_to(picture.middle(), look.size)) <= 2;
  const Size lit =
      barred ? Size{static_cast<int>(picture.size().x), static_cast<int>(picture.size().y)} : look.size;
  Camera camera = ring_lens(lit, count, std::abs(std::abs(look.roll_degrees) - 90) < 45);
  camera.size = look.size;
  if (barred)
    camera.crop = {CropShape::rectangle, picture.low.x, picture.high.x, picture.low.y, picture.high.y};
  if (look.facts.focal_pixels) {
    camera.lens = {look.facts.fisheye ? LensModel::equidistant : LensModel::rectilinear,
                   *look.facts.focal_pixels};
  }
  return camera;
}

/// The circles that a 360° camera's file has even if the picture does not show them: where its trailer puts
/// them, or else as large as they fit.
std::vector<ImageCircle> expected_circles(const FirstLook& look) {
  const int count = look.lenses == LensLayout::side_by_side ? 2 : 1;
  const glm::dvec2 cell = extent_of(look.size) / glm::dvec2(count, 1);
  std::vector<ImageCircle> circles;
  for (int i = 0; i < count; ++i) {
    StatedCircle stated{{0.5, 0.5}, 0.5};
    if (!look.facts.circles.empty()) stated = look.facts.circles.at(look.lenses == LensLayout::back ? 1 : i);
    circles.push_back({{cell * glm::dvec2(i + stated.centre.x, stated.centre.y),
                        glm::dvec2(stated.radius * std::min(cell.x, cell.y))}});
  }
  return circles;
}

std::vector<ImageCircle> circles_of(const FirstLook& look, std::size_t count) {
  const std::vector<ImageCircle>& found = look.frame.circles;
  if (look.lenses == LensLayout::side_by_side) return found.size() == 2 ? found : expected_circles(look);
  const auto [shorter, longer] = std::minmax(look.size.width, look.size.height);
  const bool one_of_a_pair = look.lenses != LensLayout::unknown || (count == 2 && longer < 1.1 * shorter);
  return found.empty() && one_of_a_pair ? expected_circles(look) : found;
}

/// A Ricoh Theta S records each circle on its side, in a square above a black strip.
bool lies_above_a_strip(const ImageCircle& circle, Size size, int circles) {
  const double side = static_cast<double>(size.width) / circles;
  return size.height > 1.08 * side && size.height < 1.17 * side &&
         std::abs(circle.rim.centre.y - side / 2) < 0.025 * side && circle.rim.radii.y > 0.42 * side;
}

bool is_theta(const FirstLook& look, int circles) {
  return std::ssize(look.frame.circles) == circles &&
         std::ranges::all_of(look.frame.circles, [&](const ImageCircle& circle) {
           return lies_above_a_strip(circle, look.size, circles);
         });
}

void turn_skies_outwards(std::span<Camera> pair) {
  for (const int lens : {0, 1}) {
    Curve& roll = pair[lens].orientation.roll_degrees;
    roll = roll.at(0) + (lens == 0 ? 90 : -90);
  }
}

void finish(Camera& camera, const FirstLook& look) {
  camera.provenance = Provenance::guessed;
  camera.orientation.roll_degrees = look.roll_degrees;
  if (look.transparency) camera.bitmaps = {{MaskRole::exclude, look.transparency}};
}

/// A rig's lenses are alike, though a dark scene may hide the circle of one, or mislead about it.
std::vector<FirstLook> with_usual_circles(std::span<const FirstLook> looks) {
  std::vector<FirstLook> mended(looks.begin(), looks.end());
  for (FirstLook& look : mended) {
    std::vector<const FirstLook*> round;
    for (const FirstLook& other : looks) {
      if (other.size == look.size && other.frame.circles.size() == 1) round.push_back(&other);
    }
    const double support = support_of(look.frame.circles);
    if (support >= 0.5) continue;
    if (2 * std::ssize(round) < std::ranges::count(looks, look.size, &FirstLook::size)) {
      look.frame.circles.clear();
      continue;
    }
    const auto support_in = [](const FirstLook* other) { return support_of(other->frame.circles); };
    const ImageCircle& surest = std::ranges::max(round, {}, support_in)->frame.circles.front();
    if (support == 0 || std::abs(look.frame.circles.front().rim.radii.x / surest.rim.radii.x - 1) > 0.05) {
      look.frame.circles = {surest};
    }
  }
  return mended;
}

RigGuess guess_alone(const FirstLook& look) {
  if (circles_of(look, 1).empty() && same_shape(look.size, {2, 1})) {
    Camera panorama = preset_cameras("equirect", std::array{look.size}).front();
    finish(panorama, look);
    return {{panorama}, "an equirectangular panorama; if it is two fisheyes, use --template dual-fisheye"};
  }
  std::vector<Camera> cameras = guess_cameras(look, 1);
  const char* description = cameras.size() == 1           ? "one camera looking ahead"
                            : is_theta(look, 2)           ? "a Ricoh Theta S"
                            : cameras[0].lens.aspect == 1 ? "two fisheyes, back to back"
                                                          : "two squeezed fisheyes, back to back";
  return {std::move(cameras), description};
}

}  // namespace

std::vector<Camera> guess_cameras(const FirstLook& look, std::size_t count) {
  const std::vector<ImageCircle> circles = circles_of(look, count);
  const bool paired = circles.size() == 2 || count == 2 || look.lenses != LensLayout::unknown;
  std::vector<Camera> cameras;
  for (const ImageCircle& circle : circles) {
    cameras.push_back(circular_camera(look, circle, paired ? kDualFisheyeDegrees : kFisheyeDegrees));
  }
  if (cameras.empty()) cameras = {full_frame_camera(look, count)};
  for (Camera& camera : cameras) finish(camera, look);
  if (cameras.size() == 2) cameras[1].orientation.yaw_degrees = 180.0;
  if (is_theta(look, 2)) turn_skies_outwards(cameras);
  return cameras;
}

RigGuess guess_rig(std::span<const FirstLook> looks) {
  if (looks.size() == 1) return guess_alone(looks.front());
  RigGuess guess;
  int source = 0;
  for (const FirstLook& look : with_usual_circles(looks)) {
    for (Camera& camera : guess_cameras(look, looks.size())) {
      Curve& yaw = camera.orientation.yaw_degrees;
      yaw = ring_yaw_degrees(source, looks.size()) + yaw.at(0);
      camera.source = source;
      guess.cameras.push_back(std::move(camera));
    }
    ++source;
  }
  if (guess.cameras.size() > 2) {
    guess.description = fmt::format("a ring of {} cameras", guess.cameras.size());
  } else if (is_theta(looks[0], 1) && is_theta(looks[1], 1)) {
    turn_skies_outwards(guess.cameras);
    guess.description = "the halves of a Ricoh Theta S";
  } else {
    guess.description = "two cameras, back to back";
  }
  return guess;
}

}  // namespace seamline

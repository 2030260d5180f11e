#include "app/preview/tint/canvas.h"

#include <algorithm>
#include <utility>

namespace seamline::tint {
namespace {

constexpr Rgb8 kRed{255, 30, 30};
constexpr Rgb8 kBlack{0, 0, 0};
constexpr Rgb8 kWhite{255, 255, 255};
constexpr Word kVeil = ink(kBlack, 150);  ///< Over what a view has nothing to say about.

std::array<Word, 256> heat_inks(Word opacity) {
  std::array<Word, 256> inks{};
  for (int level = 0; level < 256; ++level) inks[level] = ink(heat_colour(level), opacity);
  return inks;
}

Word bytewise(Word a, Word b, auto choose) {
  Word result = 0;
  for (const Word byte : {0xffU, 0xff00U, 0xff0000U}) result |= choose(a & byte, b & byte);
  return result;
}

bool takes_part(const Subject& subject, int camera) {
  const Camera& each = subject.moment.project->cameras[camera];
  return each.enabled && subject.frames[each.source];
}

/// Its one camera has an equirectangular picture of the rig's sphere.
Project sphere_project(const Project& project, Size size) {
  const Lens lens{.model = LensModel::equirectangular, .focal_pixels = size.width / (2 * kernels::kPi)};
  return {.sources = {Source()},
          .cameras = {{.size = size, .lens = lens}},
          .horizon = project.horizon,
          .stabilisation = project.stabilisation};
}

}  // namespace

Moment moment_of(const Picture& picture, std::span<const Image> frames) {
  const Project& project = *picture.project;
  std::vector<double> values{project.stitch_distance_metres.at(picture.time)};
  const auto add = [&](const Orientation& angles) {
    for (const Curve* curve : {&angles.yaw_degrees, &angles.pitch_degrees, &angles.roll_degrees}) {
      values.push_back(curve->at(picture.time));
    }
  };
  add(project.horizon);
  add(project.stabilisation.correction);
  for (const Camera& camera : project.cameras) {
    add(camera.orientation);
    values.push_back(frames[camera.source] ? 1 : 0);
    for (const Stroke& stroke : camera.strokes) values.push_back(stroke.strength.at(picture.time));
  }
  if (!project.seams.keys.empty()) {
    const SeamFade fade = seam_fade_at(project.seams, picture.time);
    values.push_back(fade.from + fade.progress);
  }
  return {picture.project, std::move(values)};
}

Canvas::Canvas(const std::shared_ptr<Device>& device, PaintPictures& paint)
    : device_(device), paint_(paint), surface_(device), weights_line_(device), layers_line_(device) {}

Image Canvas::draw(const Surface::Shape& shape, const Subject& subject) {
  const Project& project = *subject.moment.project;
  const Inspection& inspection = subject.inspection;
  const bool moved = surface_.lay_out(shape, project, subject.time);
  if (moved || subject.moment != moment_) {
    if (moved || subject.moment.project == moment_.project) paint_layers_.clear();
    moment_ = subject.moment;
    shares_.reset();
    marked_for_.reset();
  }
  const bool seams = inspection.view != MaskView::picture;
  if (seams && !shares_) {
    shares_ = measure_shares(device_, surface_, weights_line_, weighing_project(project, subject.frames),
                             subject.time);
  }
  if (std::exchange(marked_for_, std::nullopt) != inspection) {
    marks_.assign(surface_.parts().size(), 0);
    if (seams) mark_seams(inspection);
    for (int i = 0; i < std::ssize(project.cameras) && inspection.shows_paint; ++i) mark_paint(subject, i);
  }
  marked_for_ = inspection;

  Image tint = surface_.blank();
  draw_view(subject, tint);
  each_pixel(tint, [marks = marks_.data(), parts = surface_.parts().data()](Word& pixel, std::size_t i) {
    const Word both = over(marks[i], pixel);
    pixel = parts[i] == Surface::kNoPart ? 0 : both;
  });
  return tint;
}

void Canvas::draw_view(const Subject& subject, const Image& tint) {
  switch (subject.inspection.view) {
    case MaskView::cameras: return draw_cameras(subject, tint);
    case MaskView::overlap: return draw_overlap(subject, tint);
    case MaskView::difference: return draw_difference(subject, tint);
    case MaskView::distortion:
    case MaskView::cost: return draw_map(subject, tint);
    case MaskView::picture:
    case MaskView::seams:
    case MaskView::alone: break;
  }
  // Among the sources, what a camera does not give to the panorama is veiled.
  const bool veils = surface_.is_sheet() && subject.inspection.view != MaskView::picture;
  each_pixel(tint, [&](Word& pixel, std::size_t i) {
    pixel = veils && shares_->owner[i] != surface_.parts()[i] ? ink(kBlack, 90) : 0;
  });
}

void Canvas::draw_cameras(const Subject& subject, const Image& tint) {
  const Project weighing = weighing_project(*subject.moment.project, subject.frames);
  std::vector<Image> colours(weighing.cameras.size());
  for (std::size_t i = 0; i < colours.size(); ++i)
    colours[i] = flat_picture(device_, subject.inspection.colours.at(i));
  each_pixel(tint, surface_.stitch(weights_line_, weighing, subject.time, colours),
             [](Word& pixel, Word colour, std::size_t /*index*/) { pixel = scaled(colour, 150); });
}

void Canvas::draw_overlap(const Subject& subject, const Image& tint) {
  const Project& project = *subject.moment.project;
  std::vector<std::uint8_t> seeing(surface_.parts().size());
  for (int camera = 0; camera < std::ssize(project.cameras); ++camera) {
    if (!takes_part(subject, camera)) continue;
    each_pixel(surface_.stitch(layers_line_, camera_alone(project, camera), subject.time, subject.frames),
               [count = seeing.data()](Word pixel, std::size_t i) { count[i] += channel(pixel, 3) >> 7; });
  }
  std::array<Word, 5> pale{};
  std::array<Word, 5> solid{};
  for (int count = 0; count < std::ssize(pale); ++count) {
    pale[count] = ink(count_colour(count), 110);
    solid[count] = ink(count_colour(count), 235);
  }
  each_pixel(tint, [&](Word& pixel, std::size_t i) {
    const int blending = std::min<int>(shares_->count[i], 4);
    pixel = blending == 1 ? pale[std::clamp<int>(seeing[i], 1, 4)] : solid[blending];
  });
}

void Canvas::draw_difference(const Subject& subject, const Image& tint) {
  const Project& project = *subject.moment.project;
  // Each channel's extremes over the cameras.
  std::vector<Word> lowest(surface_.parts().size(), ~Word{0});
  std::vector<Word> highest(lowest.size());
  std::vector<std::uint8_t> seeing(lowest.size());
  for (int camera = 0; camera < std::ssize(project.cameras); ++camera) {
    if (!takes_part(subject, camera)) continue;
    const Image layer =
        surface_.stitch(layers_line_, camera_alone(project, camera), subject.time, subject.frames);
    each_pixel(layer, [count = seeing.data(), low = lowest.data(), high = highest.data()](Word pixel,
                                                                                          std::size_t i) {
      const Word unseen = channel(pixel, 3) < 250 ? ~Word{0} : 0;
      low[i] = bytewise(low[i], pixel | unseen, std::ranges::min);
      high[i] = bytewise(high[i], pixel & ~unseen, std::ranges::max);
      count[i] += 1 & ~unseen;
    });
  }
  const auto inks = heat_inks(255);
  each_pixel(tint, [&](Word& pixel, std::size_t i) {
    pixel = kVeil;
    if (seeing[i] < 2) return;
    const Word range = highest[i] - lowest[i];
    const int widest = std::max({channel(range, 0), channel(range, 1), channel(range, 2)});
    pixel = inks[std::min(widest * 255 / kHottestDifference, 255)];
  });
}

void Canvas::draw_map(const Subject& subject, const Image& tint) {
  const auto inks = heat_inks(225);
  const Project sphere = sphere_project(*subject.moment.project, subject.map.size());
  each_pixel(tint, surface_.stitch(layers_line_, sphere, subject.time, {&subject.map, 1}),
             [&](Word& pixel, Word value, std::size_t /*index*/) {
               const int known = channel(value, 1);
               pixel = known < 128 ? kVeil : inks[std::min(channel(value, 0) * 255 / known, 255)];
             });
}

void Canvas::mark_seams(const Inspection& inspection) {
  // The other views have colours of their own for a line to stand out from.
  const bool red = inspection.view == MaskView::seams || inspection.view == MaskView::alone;
  const Word colour = ink(red ? kRed : inspection.view == MaskView::overlap ? kBlack : kWhite);
  const float band = inspection.view == MaskView::seams ? 110 : 0;
  const std::vector<std::uint8_t> line = borders(shares_->owner, surface_);
  const std::uint8_t* heaviest = shares_->heaviest.data();
  const std::uint8_t* second = shares_->second.data();
  Word* marks = marks_.data();
  for (std::size_t i = 0, count = marks_.size(); i < count; ++i) {
    const auto evenness =
        static_cast<int>(band * static_cast<float>(second[i]) / static_cast<float>(heaviest[i] + 1));
    marks[i] = scaled(colour, std::max(evenness, red ? line[i] : line[i] * 3 / 4));
  }
}

void Canvas::mark_paint(const Subject& subject, int camera) {
  const Project& project = *subject.moment.project;
  const Image& picture = paint_.of(project, camera, subject.time);
  if (!picture || !project.cameras[camera].enabled) return;
  Project alone = camera_alone(project, camera);
  alone.cameras.front().correction = {};
  paint_layers_.resize(project.cameras.size());
  PaintLayer& layer = paint_layers_[camera];
  if (layer.picture.serial() != picture.serial() || layer.alone != alone) {
    layer = {alone, picture, surface_.project_picture(layers_line_, alone, subject.time, picture)};
  }

  std::vector<std::uint8_t> kinds(marks_.size());
  each_pixel(layer.stitched, [kind = kinds.data()](Word pixel, std::size_t i) {
    kind[i] = (channel(pixel, 0) >> 7) + 2 * (channel(pixel, 1) >> 7);
  });
  const std::vector<std::uint8_t> line = borders(kinds, surface_);
  const Word strength = camera == subject.inspection.camera ? 256 : 170;
  const Word colour = scaled(ink(subject.inspection.colours.at(camera)), strength);
  const auto [width, height] = surface_.size();
  for (int y = 0; y < height; ++y) {
    const Word* row = words(layer.stitched, y);
    for (int x = 0; x < width; ++x) {
      const int i = y * width + x;
      if ((row[x] & 0xffff) == 0 && line[i] == 0) continue;
      // Light enough to judge the picture through: a wash for what is taken, and hatching for what is barred.
      const Word hatch = (x + y) % 10 < 2 ? channel(row[x], 0) * 3 / 4 : 0;
      const Word wash = channel(row[x], 1) / 4;
      marks_[i] = over(scaled(colour, std::max<Word>({line[i], hatch, wash})), marks_[i]);
    }
  }
}

}  // namespace seamline::tint

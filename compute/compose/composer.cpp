#include "compute/compose/composer.h"

#include <algorithm>
#include <glm/matrix.hpp>

#include "compute/compose/overlay_baker.h"
#include "compute/compose/placement.h"
#include "compute/core/error.h"
#include "compute/device/convert.h"
#include "compute/device/launch.h"
#include "compute/stitch/shading.h"
#include "compute/stitch/target.h"
#include "kernels/compose/compose_tiles.h"

namespace seamline {
namespace {

bool has_look(const Project& project) {
  return !project.look.file.empty() && project.look.strength > 0;
}

bool has_compositing(const Project& project) {
  return has_look(project) || std::ranges::any_of(project.overlays, &Overlay::enabled);
}

/// From RGB to a format's components as they are stored, each from 0 to 1, or the reverse.
kernels::ColourMap colour_map(const ImageFormat& format, bool to_rgb) {
  const Encoding encoding = encoding_of(format.pixels, format.colour);
  const std::array order = stored_order(format.pixels);
  const double top = describe(format.pixels).full_scale();
  glm::dmat4 map(1);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column)
      map[column][row] = encoding.code_from_rgb[column][order.at(row)] / top;
    map[3][row] = encoding.black[order.at(row)] / top;
  }
  if (to_rgb) map = glm::inverse(map);
  kernels::ColourMap result;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column)
      result.rows[row][column] = static_cast<float>(map[column][row]);
  }
  return result;
}

/// A look that stretches the tones would show the steps of a stitch that was rounded first.
ImageFormat in_sixteen_bits(ImageFormat format) {
  const PixelFormatInfo& info = describe(format.pixels);
  if (info.bits == 16) return format;
  if (info.model == ColourModel::rgb) {
    format.pixels = info.has_alpha() ? PixelFormat::rgba64 : PixelFormat::gbrp16;
  } else {
    format.pixels = is_subsampled(format.pixels) ? PixelFormat::yuv420p16 : PixelFormat::yuv444p16;
  }
  return format;
}

void run_pass(Queue& queue, const kernels::Composition& pass, PixelFormat pixels, Extent extent) {
  is_subsampled(pixels) ? launch(queue, kernels::ComposeTiles<true>{pass}, extent)
                        : launch(queue, kernels::ComposeTiles<false>{pass}, extent);
}

}  // namespace

struct Composer::State {
  using Assets = std::vector<std::shared_ptr<const Asset>>;

  State(const std::shared_ptr<Device>& on, ComposeUse for_use)
      : device(on), use(for_use), baker(on), deep(on), staging(on), cubes(on), stitcher(on) {}

  /// Null if it is left out. `wanted` collects all that this frame needs.
  std::shared_ptr<const Asset> find(const AssetName& name, Assets& wanted) const;
  OverlayBaker::Key place(const Project& project, const Output& output, Rational time,
                          const ImageFormat& format, Assets& wanted) const;
  void compose(const Project& project, const Output& output, Rational time, std::span<const Image> frames,
               const Image& target);
  /// The queue may still be reading those that go.
  void keep_only(Assets wanted);

  std::shared_ptr<Device> device;
  ComposeUse use;
  std::optional<Output> frame;
  Assets assets;
  OverlayBaker baker;
  ImagePool deep, staging, cubes;
  /// Last, so that its queue's work ends before the memory above goes.
  Stitcher stitcher;
};

std::shared_ptr<const Asset> Composer::State::find(const AssetName& name, Assets& wanted) const {
  const auto held = std::ranges::find_if(assets, [&](const auto& asset) {
    return asset->name == name && (use == ComposeUse::render || asset->stamp == stamp_of(name));
  });
  const auto& asset = wanted.emplace_back(held != assets.end() ? *held : load_asset(device, name));
  if (asset->error.empty()) return asset;
  if (use == ComposeUse::render) throw Error(asset->error);
  return nullptr;
}

OverlayBaker::Key Composer::State::place(const Project& project, const Output& output, Rational time,
                                         const ImageFormat& format, Assets& wanted) const {
  OverlayBaker::Key key{.view = panorama_view(output, time), .from_rgb = colour_map(format, false)};
  if (is_subsampled(format.pixels)) {
    const glm::vec2 origin = chroma_origin(format.pixels, format.colour);
    key.cell_origin = {origin.x, origin.y};
  }
  const kernels::View<float> finished = frame ? panorama_view(*frame, time) : key.view;
  for (const Overlay& overlay : project.overlays) {
    const auto asset = overlay.enabled ? find(asset_name(overlay, format.colour), wanted) : nullptr;
    if (!asset || overlay.opacity.at(time) <= 0) continue;
    kernels::PlacedOverlay placed = place_overlay(overlay, asset->size, time, finished);
    if (overlay.kind == OverlayKind::caption && frame) {
      if (is_cube(frame->projection)) continue;
      view_from_elsewhere(placed, finished);
      key.frame = finished;
    }
    placed.picture.texels = asset->texels.data();
    key.overlays.push_back(placed);
    key.pictures.push_back(asset);
  }
  // Captions alone need not follow a view that moves.
  const auto on_output = [](const auto& placed) { return placed.surface == kernels::Surface::output; };
  if (std::ranges::all_of(key.overlays, on_output)) key.view = panorama_view({.size = output.size}, 0);
  return key;
}

void Composer::State::keep_only(Assets wanted) {
  if (wanted == assets) return;
  stitcher.queue().wait();
  assets = std::move(wanted);
}

void Composer::State::compose(const Project& project, const Output& output, Rational time,
                              std::span<const Image> frames, const Image& target) {
  const ImageFormat format = stitched_format(target.format(), blended_colour(frames, target.format().colour));
  const bool direct = format == target.format();
  if (!direct) check_conversion(format, target.format());
  Assets wanted;
  const auto look = has_look(project) ? find(asset_name(project.look), wanted) : nullptr;
  OverlayBaker::Key key = place(project, output, time, format, wanted);
  keep_only(std::move(wanted));
  Queue& queue = stitcher.queue();
  baker.update(queue, std::move(key));
  if (!look && baker.slot_count() == 0) return stitcher.stitch(project, output, time, frames, target);

  const Image composed = direct ? target : staging.acquire(format);
  const ImageFormat first = look ? in_sixteen_bits(format) : format;
  const Image stitched = first == format ? composed : deep.acquire(first);
  stitcher.stitch(project, output, time, frames, stitched);

  const PixelFormatInfo& written = describe(target.format().pixels);
  kernels::Composition pass{
      .plan = stitcher.plan(),
      .from = target_of(stitched.view()),
      .to = target_of(composed.view()),
      .overlays = baker.tiles(),
      .listed = !look,
      .straight = use == ComposeUse::render && written.has_alpha() && !written.is_float()};
  if (look) {
    pass.look = look->look;
    pass.look.strength = static_cast<float>(project.look.strength);
    pass.to_rgb = colour_map(first, true);
    pass.from_rgb = colour_map(format, false);
  }
  run_pass(queue, pass, format.pixels, look ? tiles_of(output.size) : Extent{baker.slot_count(), 1});
  if (!direct) convert(queue, composed, target);
}

Composer::Composer(const std::shared_ptr<Device>& device, ComposeUse use)
    : state_(std::make_unique<State>(device, use)) {}

Composer::~Composer() = default;

void Composer::stitch(const Project& project, const Output& output, Rational time,
                      std::span<const Image> frames, const Image& target) {
  if (has_compositing(project)) return state_->compose(project, output, time, frames, target);
  state_->stitcher.stitch(project, output, time, frames, target);
}

void Composer::stitch(const Project& project, Sampling sampling, Rational time, std::span<const Image> frames,
                      const CubeSurfaces& target) {
  if (!has_compositing(project)) return state_->stitcher.stitch(project, sampling, time, frames, target);
  // Surfaces are only ever written, so a pass that changes nothing copies the finished faces there.
  const Output output = cube_output(target.face_size, sampling);
  const Image faces = state_->cubes.acquire({output.size, target.pixels});
  state_->compose(project, output, time, frames, faces);
  run_pass(queue(), {.plan = stitcher().plan(), .from = target_of(faces.view()), .to = target_of(target)},
           target.pixels, tiles_of(output.size));
}

void Composer::set_frame(std::optional<Output> frame) {
  state_->frame = std::move(frame);
}

Stitcher& Composer::stitcher() {
  return state_->stitcher;
}

void check_compositing(const Project& project) {
  if (!has_compositing(project)) return;
  const std::shared_ptr<Device> cpu = Device::open(DeviceChoice::cpu);
  const auto check = [&](const AssetName& name) {
    if (const auto asset = load_asset(cpu, name); !asset->error.empty()) throw Error(asset->error);
  };
  if (has_look(project)) check(asset_name(project.look));
  for (const Overlay& overlay : project.overlays) {
    if (overlay.enabled) check(asset_name(overlay));
  }
}

}  // namespace seamline

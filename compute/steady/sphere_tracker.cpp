#include "compute/steady/sphere_tracker.h"

#include <algorithm>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <random>

#include "compute/calibrate/rotation.h"
#include "compute/steady/patch.h"
#include "compute/steady/turn_fit.h"

namespace seamline::steady {
namespace {

using calib::Rotation;
using std::numbers::pi;

constexpr float kMostUnlike = 0.5F;
constexpr float kStale = 0.25F;  ///< A patch that has changed this much is cut afresh.

struct Track {
  Place place;
  std::array<std::optional<Patch>, kLevels> patches;  ///< The finest is always there.
  std::optional<Patch::Match> match;                  ///< In the new picture.
};

/// Each part of the sphere has one track, so that it has one vote however busy it is.
struct Cell {
  double latitude = 0, longitude = 0;  ///< Of its corner.
  double width = 0;
  /// From 0 to 1: how much what it shows has stayed with the rig while the scene turned.
  double attached = 0;
  bool taken = false;
};

}  // namespace

struct SphereTracker::State {
  explicit State(const ImageView& cover) {
    cv::Mat covered(kTrackedSize.height, kTrackedSize.width, CV_8U);
    double area = 0;
    for (int y = 0; y < covered.rows; ++y) {
      for (int x = 0; x < covered.cols; ++x)
        covered.at<std::uint8_t>(y, x) = cover.row(0, y)[4 * x + 3] / 255;
      area += cv::countNonZero(covered.row(y)) * std::sin((y + 0.5) * kPixelRadians);
    }
    cv::distanceTransform(covered, clearance, cv::DIST_C, 3);

    constexpr double kTracks = 500;
    const double side_pixels = std::max(std::sqrt(area / kTracks), 1.0 * kPatchSide);
    const int rows = static_cast<int>(kTrackedSize.height / side_pixels);
    cell_height = pi / rows;
    for (int row = 0; row < rows; ++row) {
      first_cells.push_back(static_cast<int>(cells.size()));
      const auto columns = static_cast<int>(std::ceil(2 * rows * std::sin((row + 0.5) * cell_height)));
      for (int column = 0; column < columns; ++column)
        cells.push_back({row * cell_height - pi / 2, 2 * pi * column / columns - pi, 2 * pi / columns});
    }
    first_cells.push_back(static_cast<int>(cells.size()));
  }

  Cell& cell_at(const glm::dvec3& direction) {
    const glm::dvec2 share =
        (pixel_of(direction) + 0.5) / glm::dvec2(kTrackedSize.width, kTrackedSize.height);
    const auto index = [](double part, int count) {
      return std::min(static_cast<int>(part * count), count - 1);
    };
    const int row = index(share.y, static_cast<int>(first_cells.size()) - 1);
    return cells[first_cells[row] + index(share.x, first_cells[row + 1] - first_cells[row])];
  }

  /// The rim of what the cameras cover travels with the rig, so no patch may hold it.
  [[nodiscard]] bool fits(const glm::dvec3& direction, int level) const {
    const glm::ivec2 pixel = glm::clamp(glm::ivec2(pixel_of(direction) + 0.5), {0, 0},
                                        {kTrackedSize.width - 1, kTrackedSize.height - 1});
    return clearance.at<float>(pixel.y, pixel.x) > static_cast<float>((kPatchSide - 1) << level);
  }

  void search(Track& track, const Rotation& guess, int coarsest) const {
    Place place = track.place.turned(guess);
    for (int level = coarsest; level >= 0; --level) {
      const std::optional<Patch>& patch = track.patches.at(level);
      const auto match = patch && fits(place.middle, level) ? patch->find(picture, place) : std::nullopt;
      if (!match || match->unlikeness > (level == 0 ? kMostUnlike : 1.5F * kMostUnlike)) continue;
      place = match->place;
      if (level == 0 && (!track.match || match->unlikeness < track.match->unlikeness)) track.match = match;
    }
  }

  std::optional<Rotation> fit() {
    std::vector<Move> moves;
    for (const Track& track : tracks) {
      if (!track.match) continue;
      const double detail = track.patches[0]->detail();
      const double free = 1 - 0.95 * cell_at(track.place.middle).attached;
      moves.push_back({track.place.middle, track.match->place.middle, free * free * detail / (detail + 2)});
    }
    return fit_turn(moves, kPixelRadians);
  }

  [[nodiscard]] static bool agrees(const Track& track, const Rotation& turn) {
    return track.match &&
           distance(track.match->place.middle, turn * track.place.middle) < 0.5 * kPixelRadians;
  }

  /// Of the guess, which must be right to some degrees.
  std::optional<Rotation> measure(const Rotation& guess) {
    for (Track& track : tracks) {
      track.match.reset();
      search(track, guess, kLevels - 1);
    }
    const std::optional<Rotation> rough = fit();
    if (!rough) return std::nullopt;
    // Something nearby may have led the coarse levels astray, or what stays with the rig been left behind.
    for (Track& track : tracks) {
      if (!agrees(track, *rough)) search(track, *rough, 0);
      if (!track.match) search(track, Rotation(1), 0);
    }
    return fit();
  }

  /// The rig most likely goes on as it was going, or else has stopped or been jerked.
  std::optional<Rotation> find_turn() {
    constexpr double kJerk = 0.15;
    std::vector<Rotation> guesses{last_turn, Rotation(1)};
    for (int axis = 0; axis < 6; ++axis)
      guesses.push_back(calib::rotation_by(Rotation(axis < 3 ? kJerk : -kJerk)[axis % 3]) * last_turn);
    const auto followed = [&] {
      return std::ranges::count_if(tracks, [](const Track& track) { return track.match.has_value(); });
    };
    std::optional<Rotation> best;
    std::ptrdiff_t most = 0;
    for (const Rotation& guess : guesses) {
      const std::optional<Rotation> turn = measure(guess);
      if (!turn) continue;
      if (5 * followed() > 3 * std::ssize(tracks)) return turn;
      if (followed() > most) std::tie(best, most) = std::pair(turn, followed());
    }
    return best ? measure(*best) : std::nullopt;
  }

  void learn_what_is_attached(const Rotation& turn) {
    for (const Track& track : tracks) {
      const glm::dvec3& before = track.place.middle;
      const double expected = distance(before, turn * before);
      if (!track.match || expected < 0.4 * kPixelRadians) continue;
      double& attached = cell_at(before).attached;
      attached += 0.2 * ((distance(before, track.match->place.middle) < 0.3 * expected ? 1 : 0) - attached);
    }
  }

  void cut_patches(Track& track) const {
    for (int level = 0; level < kLevels; ++level) {
      track.patches.at(level) =
          fits(track.place.middle, level) ? Patch::cut(picture, level, track.place) : std::nullopt;
    }
  }

  void move_tracks() {
    for (Cell& cell : cells) cell.taken = false;
    for (Track& track : tracks) {
      if (!track.match) continue;
      track.place = track.match->place;
      if (track.match->unlikeness > kStale) cut_patches(track);
      // The oldest come first, and keep their cells.
      if (!track.patches[0] || std::exchange(cell_at(track.place.middle).taken, true)) track.match.reset();
    }
    std::erase_if(tracks, [](const Track& track) { return !track.match; });
  }

  void add_tracks(int tries) {
    std::uniform_real_distribution<double> within(0.1, 0.9);
    for (const Cell& cell : cells) {
      std::optional<Place> best;
      float most = 0;
      for (int i = 0; i < tries && !cell.taken; ++i) {
        const double latitude = cell.latitude + within(random) * cell_height;
        const double longitude = cell.longitude + within(random) * cell.width;
        const glm::dvec2 level(std::sin(longitude), std::cos(longitude));
        const Place place{{level.x * std::cos(latitude), std::sin(latitude), level.y * std::cos(latitude)},
                          {level.y, 0, -level.x}};
        const auto patch = fits(place.middle, 0) ? Patch::cut(picture, 0, place) : std::nullopt;
        if (patch && patch->detail() > most) std::tie(best, most) = std::pair(place, patch->detail());
      }
      if (best) cut_patches(tracks.emplace_back(Track{*best}));
    }
  }

  cv::Mat clearance;  ///< Pixels to the nearest that no camera covers.
  double cell_height = 0;
  std::vector<Cell> cells;
  std::vector<int> first_cells;  ///< Of each row, and one more.
  Pyramid picture;
  std::vector<Track> tracks;
  Rotation last_turn{1};
  std::minstd_rand random{kLevels};
};

SphereTracker::SphereTracker(const ImageView& cover) : state_(std::make_unique<State>(cover)) {}

SphereTracker::~SphereTracker() = default;

std::optional<glm::dmat3> SphereTracker::next(const ImageView& picture) {
  State& state = *state_;
  state.picture.fill(picture);
  const std::optional<Rotation> turn = state.find_turn();
  if (turn) {
    state.last_turn = *turn;
    state.learn_what_is_attached(*turn);
  } else {
    forget();
  }
  state.move_tracks();
  state.add_tracks(turn ? 3 : 12);
  return turn;
}

void SphereTracker::forget() {
  state_->tracks.clear();
  state_->last_turn = Rotation(1);
}

}  // namespace seamline::steady

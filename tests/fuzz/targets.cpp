#include "tests/fuzz/targets.h"

#include <algorithm>
#include <cmath>
#include <fstream>

#include "app/cli/values.h"
#include "app/document/timecode.h"
#include "compute/compose/cube_file.h"
#include "compute/core/secrets.h"
#include "compute/media/gyro/formats.h"
#include "compute/media/numbered_files.h"
#include "compute/media/read/slices.h"
#include "compute/media/read/track_timing.h"
#include "compute/media/tags/boxes.h"
#include "compute/media/tags/insta_trailer.h"
#include "compute/project/file_bytes.h"
#include "compute/project/hugin_writer.h"
#include "compute/project/import/foreign_file.h"
#include "compute/project/json.h"
#include "compute/project/pair_calibration.h"
#include "compute/project/png.h"
#include "tests/fuzz/seeds.h"

namespace seamline::fuzz {
namespace {

namespace fs = std::filesystem;

void promise(bool kept, const char* what) {
  if (!kept) throw std::logic_error(what);
}

/// Nothing if it is refused.
template <class Work>
auto attempt(const Work& work) -> std::optional<decltype(work())> {
  try {
    return work();
  } catch (const Error&) {
    return std::nullopt;
  }
}

fs::path stored(const fs::path& name, std::string_view bytes) {
  fs::path file = scratch_path(name);
  // Some file systems flush a file that is emptied and written again.
  remove(file);
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

const ProjectFolder& folder() {
  static const ProjectFolder folder(scratch_path("p.seamline"));
  return folder;
}

/// Saving may spell a path another way, such as without its links.
Project with_paths_of(const Project& other, Project project) {
  for (std::size_t i = 0; i < project.sources.size(); ++i)
    project.sources[i].files = other.sources.at(i).files;
  for (std::size_t i = 0; i < project.overlays.size(); ++i) {
    project.overlays[i].file = other.overlays.at(i).file;
    project.overlays[i].mask = other.overlays.at(i).mask;
  }
  project.sound.file = other.sound.file;
  project.look = {other.look.file, project.look.strength};
  project.depth.calibration = other.depth.calibration;
  project.live.recording_folder = other.live.recording_folder;
  return project;
}

bool comes_back(const Project& project) {
  validate(project);
  const Project again = read_json(write_json(project, folder()), folder());
  promise(with_paths_of(project, again) == project, "a saved project opens as another");
  return true;
}

bool project(std::string_view bytes) {
  const auto opened = attempt([&] {
    Project read = read_json(text_of(std::string(bytes)), folder());
    validate(read);
    return read;
  });
  return opened && comes_back(*opened);
}

bool mask(std::string_view bytes) {
  const auto raster = attempt([&] { return raster_from_png(bytes); });
  if (raster)
    promise(raster_from_png(from_base64(to_base64(png_of(*raster)))) == *raster, "a saved mask differs");
  return raster.has_value();
}

bool foreign(std::string_view bytes, const char* name) {
  const auto opened = attempt([&] { return read_foreign_file(std::string(bytes), scratch_path(name)); });
  if (!opened) return false;
  // Fitting Hugin's lenses is slow.
  if (std::hash<std::string_view>()(bytes) % 32 == 0) {
    if (const auto script = attempt([&] { return write_hugin(opened->project, 0, folder()); }))
      std::ignore = read_foreign_file(script->text, scratch_path("p.pto"));
  }
  return comes_back(opened->project);
}

bool pair_calibration(std::string_view bytes) {
  const auto opened = attempt([&] { return open_pair_calibration(stored("pair.txt", bytes), {640, 480}); });
  return opened && comes_back(opened->project);
}

bool cube(std::string_view bytes) {
  const auto lut = attempt([&] { return parse_cube(bytes); });
  if (!lut) return false;
  promise(std::ssize(lut->curves.entries) == lut->curves.size &&
              std::ssize(lut->cube.entries) == std::int64_t{lut->cube.size} * lut->cube.size * lut->cube.size,
          "a LUT's table is not of its size");
  return true;
}

bool container(std::string_view bytes) {
  const auto timing = attempt([&] {
    media::InputFile file(stored("footage", bytes));
    if (file.video_tracks().empty()) throw Error("it has no pictures");
    file.select(*file.video_tracks().front());
    return media::TrackTiming::measure(file);
  });
  if (timing)
    promise(timing->rate > 0 && timing->first_tick <= timing->last_tick, "a track's time runs backwards");
  return timing.has_value();
}

bool boxes(std::string_view bytes) {
  constexpr std::uint16_t kTiffWidth = 256;
  const fs::path file = stored("footage", bytes);
  return (bytes.starts_with("II") && media::tiff_field(file, kTiffWidth)) || !media::is_cut_short(file);
}

bool trailer(std::string_view bytes) {
  const fs::path file = stored("footage", bytes);
  const std::vector<StatedCircle> circles = media::InstaTrailer(file).circles();
  for (const StatedCircle& circle : circles) promise(std::isfinite(circle.radius), "a circle has no radius");
  return media::read_insta_motion(file, [](const GyroSample&) {}) && !circles.empty();
}

bool gyro_packet(std::string_view bytes) {
  std::size_t readings = 0;
  const auto count = [&](const GyroSample&) { ++readings; };
  media::GpmfReader().read(bytes, 0, 1, count);
  media::CammReader().read(bytes, 0, count);
  promise(readings <= bytes.size(), "a packet gives more readings than it has bytes");
  return readings > 0;
}

bool slices(std::string_view bytes) {
  std::vector<std::uint8_t> data(bytes.begin(), bytes.end());
  const auto packet = media::own(av_packet_alloc());
  packet->data = data.data();
  packet->size = static_cast<int>(data.size());
  bool found = false;
  for (const AVCodecID id : {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC}) {
    // Start codes, and lengths of one to four bytes.
    for (std::uint8_t length = 0; length <= 4; ++length) {
      std::array<std::uint8_t, 23> record{length > 0};
      record[4] = record[21] = length - 1;
      AVCodecContext codec{};
      codec.codec_id = id;
      codec.extradata = record.data();
      codec.extradata_size = record.size();
      found |= media::has_blank_stretch(*packet, codec);
      found |= media::is_h264_idr(*packet, codec);
    }
  }
  return found;
}

/// Nothing is connected to.
bool address(std::string_view bytes) {
  std::ignore = redacted(bytes);
  const std::optional<Address> parsed = Address::parse(bytes);
  if (!parsed) return false;
  std::ignore = parsed->url();
  for (const AddressUse use : {AddressUse::input, AddressUse::output})
    promise(public_address(parsed->text(), use) == public_address(bytes, use),
            "stored secrets are not found again");
  return true;
}

bool secrets(std::string_view bytes) {
  setenv("XDG_CONFIG_HOME", scratch_path("").c_str(), 1);
  create_directory(secrets_file().parent_path());
  stored(secrets_file(), bytes);
  const auto whole = attempt([] { return with_secrets("rtsp://cam.invalid/main", "01"); });
  if (whole) promise(Address::parse(*whole).value().host == "cam.invalid", "a password goes to another host");
  return whole.has_value();
}

bool numbered_name(std::string_view bytes) {
  const auto pattern = media::NumberPattern::parse(bytes);
  if (pattern) promise(pattern->path_of(1) != pattern->path_of(10), "two frames share a name");
  return pattern.has_value();
}

bool value(std::string_view text) {
  if (const auto time = Rational::parse(text))
    promise(Rational::parse(time->to_string()) == time, "a saved time differs");
  const auto frame = parse_timecode(QString::fromUtf8(QByteArrayView(text)), 30);
  if (frame && *frame < INT32_MAX)
    promise(parse_timecode(timecode(*frame, 30), 30) == frame, "a timecode differs");
  const auto takes = [&](auto... readers) {
    return (attempt([&] { return readers(text); }).has_value() + ...);
  };
  using namespace cli;
  return takes(read_number, read_size, read_rate, read_kilobits, read_seconds, read_frames, read_pixel_format,
               read_gains) > 0 ||
         frame;
}

constexpr std::array kTargets = std::to_array<Target>({
    {"project", seeds::projects, project},
    {"mask", seeds::masks, mask},
    {"hugin", seeds::hugin, [](std::string_view bytes) { return foreign(bytes, "p.pto"); }},
    {"ptgui", seeds::ptgui, [](std::string_view bytes) { return foreign(bytes, "p.pts"); }},
    {"videostitch", seeds::videostitch, [](std::string_view bytes) { return foreign(bytes, "p.ptv"); }},
    {"json-lens", seeds::json_calibrations, [](std::string_view bytes) { return foreign(bytes, "p.json"); }},
    {"yaml-lens", seeds::yaml_calibrations, [](std::string_view bytes) { return foreign(bytes, "p.yaml"); }},
    {"pair", seeds::pair_calibrations, pair_calibration},
    {"cube", seeds::cubes, cube},
    {"container", seeds::containers, container},
    {"boxes", seeds::boxes, boxes},
    {"trailer", seeds::trailers, trailer},
    {"gyro", seeds::gyro_packets, gyro_packet},
    {"slices", seeds::slices, slices},
    {"address", seeds::addresses, address},
    {"secrets", seeds::secrets, secrets},
    {"numbered-name", seeds::numbered_names, numbered_name},
    {"value", seeds::values, value},
});

}  // namespace

std::span<const Target> targets() {
  return kTargets;
}

const Target& target_named(std::string_view name) {
  return kTargets.at(std::ranges::find(kTargets, name, &Target::name) - kTargets.begin());
}

}  // namespace seamline::fuzz

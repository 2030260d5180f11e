#include "compute/media/parts/part_file.h"

extern "C" {
#include <libavutil/spherical.h>
}

#include <algorithm>

namespace seamline::media {
namespace {

namespace fs = std::filesystem;

/// What a decoder is set up with. x265 adds a message about itself, which names the machine's threads.
std::string decoder_setup(const AVCodecParameters& codec) {
  std::string bytes(codec.extradata, codec.extradata + codec.extradata_size);
  if (codec.codec_id != AV_CODEC_ID_HEVC) return bytes;
  // An hvcC record: a count of arrays, each with a type, a count, and units that start with their lengths.
  constexpr std::size_t kFirstArray = 23;
  constexpr unsigned kTypeBits = 0x3f;
  constexpr unsigned kFirstMessageType = 39;
  const auto byte = [&](std::size_t at) { return at < bytes.size() ? unsigned{codec.extradata[at]} : 0U; };
  const auto number = [&](std::size_t at) { return byte(at) << 8U | byte(at + 1); };
  std::size_t at = kFirstArray;
  while (at < bytes.size() && (byte(at) & kTypeBits) < kFirstMessageType) {
    unsigned units = number(at + 1);
    for (at += 3; units > 0; --units) at += 2 + number(at);
  }
  return bytes.substr(0, at);
}

std::string picture_text(const PartFile& part) {
  const AVCodecParameters& codec = *part.picture->codecpar;
  return fmt::format("{}x{} {} at {} frames/s", codec.width, codec.height, avcodec_get_name(codec.codec_id),
                     part.tag.rate.to_string());
}

std::string sound_text(const PartFile& part) {
  const std::optional<SoundInfo> sound = sound_info_of(part.sound);
  if (!sound) return "no sound";
  return fmt::format("{}-channel {} at {} Hz", sound->channels, sound->codec, sound->sample_rate);
}

void check_alike(const PartFile& model, const PartFile& part) {
  const std::string name = part.file.path().string();
  const std::string other = model.file.path().string();
  for (const auto text : {picture_text, sound_text}) {
    if (text(part) == text(model)) continue;
    throw Error("{}: it has {}, but {} has {}; render all parts with the same options", name, text(part),
                other, text(model));
  }
  if (part.tag.recipe != model.tag.recipe) {
    throw Error("{}: its project, footage or options are not those of {}; render one of them again", name,
                other);
  }
  if (part.tag.encoder != model.tag.encoder) {
    throw Error("{}: {} encoded it, but {} encoded {}; render all parts with the same --encoder", name,
                part.tag.encoder, model.tag.encoder, other);
  }
  if (decoder_setup(*part.picture->codecpar) != decoder_setup(*model.picture->codecpar)) {
    throw Error(
        "{}: its encoder was set up unlike that of {}, so no player could follow both; render all "
        "parts with the same version of {}",
        name, other, part.tag.encoder);
  }
}

void check_follows(const Part& before, const Part& part) {
  const std::int64_t first = part.tag.first;
  const std::int64_t due = before.tag.end;
  if (first > due) {
    throw Error("{}: frames {}:{} are missing between it and {}; render them, and join again",
                before.path.string(), due, first, part.path.string());
  }
  if (first < due) {
    throw Error("{}: its frames {}:{} are in {} too; give each frame once", part.path.string(), first,
                std::min(due, part.tag.end), before.path.string());
  }
}

}  // namespace

PartFile::PartFile(const fs::path& path) : file(path, InputFile::Look::header), sound(file.sound_track()) {
  const AVDictionaryEntry* comment = av_dict_get(file.format().metadata, "comment", nullptr, 0);
  const std::optional<PartTag> found = PartTag::parse(comment != nullptr ? comment->value : "");
  if (!found || !file.is_mp4_or_matroska() || file.video_tracks().empty()) {
    throw Error(
        "{}: it does not say which frames it holds; parts are the .mp4, .mov or .mkv files of "
        "`seamline render --frames A:B`",
        path.string());
  }
  tag = *found;
  picture = file.video_tracks().front();
}

std::optional<SphereArea> PartFile::sphere() const {
  const auto* map = reinterpret_cast<const AVSphericalMapping*>(side_data(*picture, AV_PKT_DATA_SPHERICAL));
  if (map == nullptr) return std::nullopt;
  const double share = 1 - (1.0 * map->bound_left + map->bound_right) / UINT32_MAX;
  SphereArea area({picture->codecpar->width, picture->codecpar->height}, 360 * share);
  // The middle of the values that round down to the bound.
  area.top = std::min<double>((map->bound_top + 0.5) / UINT32_MAX * area.whole.height,
                              area.whole.height - area.size.height);
  return area;
}

std::vector<Part> ordered_parts(std::span<const fs::path> files, const Progress& progress) {
  const PartFile model(files.front());
  std::vector<Part> parts;
  for (const fs::path& path : files) {
    progress.check();
    const PartFile part(path);
    check_alike(model, part);
    parts.push_back({path, part.tag});
  }
  std::ranges::stable_sort(parts, {}, [](const Part& part) { return part.tag.first; });
  for (std::size_t i = 1; i < parts.size(); ++i) check_follows(parts[i - 1], parts[i]);
  return parts;
}

}  // namespace seamline::media

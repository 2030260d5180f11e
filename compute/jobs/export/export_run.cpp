#include "compute/jobs/export/export_run.h"

#include <algorithm>
#include <set>

#include "compute/jobs/export/input_guard.h"
#include "compute/jobs/export/recipe.h"
#include "compute/jobs/footage/marks.h"
#include "compute/jobs/footage/pre_roll.h"
#include "compute/jobs/footage/sound.h"
#include "compute/jobs/footage/stage.h"
#include "compute/jobs/setup/presets.h"
#include "compute/media/read/sound_reader.h"

namespace seamline {
namespace {

/// The output must keep all that this one holds. HDR counts before bits, or one 16-bit still would have a
/// whole rig tone-mapped.
ImageFormat deepest_format(std::span<const SourceState> sources) {
  const auto depth = [](const ImageFormat& format) {
    const Transfer transfer = format.colour.transfer;
    return std::pair(transfer == Transfer::pq || transfer == Transfer::hlg, describe(format.pixels).bits);
  };
  std::optional<ImageFormat> deepest;
  for (const SourceState& source : sources) {
    if (!source.info) continue;
    const ImageFormat& format = source.info->format;
    if (!deepest || depth(format) > depth(*deepest)) deepest = format;
  }
  return deepest.value_or(ImageFormat{});
}

}  // namespace

ExportRun::ExportRun(const std::shared_ptr<Device>& device, const Project& project,
                     const ExportOptions& options, const Progress& progress, std::optional<OutputKind> kind)
    : device_(device),
      project_(project),
      options_(options),
      progress_(progress),
      kind_(kind ? *kind : output_kind(options.path)),
      footage_(device, {.use = FootageUse::render, .on_note = progress.on_note}) {
  footage_.follow(project);
  timeline_ = footage_.timeline(progress.stop);
  choose_frames();
  guard_inputs(options.path);
}

ImageFormat ExportRun::footage_format() const {
  return deepest_format(footage_.states());
}

void ExportRun::check_shapes() const {
  const std::vector<SourceState> sources = footage_.states();
  std::set<int> noted;
  for (const Camera& camera : project_.cameras) {
    const std::optional<SourceInfo>& info = sources[camera.source].info;
    if (!camera.enabled || !info) continue;
    const Size size = info->format.size;
    if (same_shape(size, camera.size)) continue;
    const std::string mismatch =
        fmt::format("{}: it is {}x{}, but its camera is for pictures shaped like {}x{}",
                    project_.sources[camera.source].files.front().string(), size.width, size.height,
                    camera.size.width, camera.size.height);
    if (same_shape({size.height, size.width}, camera.size)) {
      throw Error("{}; use the file as it was before it was turned on its side", mismatch);
    }
    if (noted.insert(camera.source).second) {
      progress_.note(mismatch + "; it is stretched to fit, which is wrong if it was cropped");
    }
  }
}

std::optional<SoundTrack> ExportRun::sound_track() const {
  const std::optional<Source> source = sound_source(project_);
  if (!source) return std::nullopt;
  const auto reader = std::make_shared<SoundReader>(*source);
  const Rational origin_seconds = timeline_.time_of(0) + source->offset_seconds;
  reader->seek(origin_seconds);
  const auto to_skip = std::make_shared<std::int64_t>(0);
  const auto read = [reader, to_skip, &progress = progress_](std::span<float> samples) {
    while (*to_skip > 0) {
      progress.check();
      const std::int64_t count = std::min(*to_skip, std::ssize(samples));
      reader->read(samples.first(count));
      *to_skip -= count;
    }
    reader->read(samples);
  };
  SoundTrack track{reader->sample_rate(), reader->channels(), read};
  if (!is_part_) return track;
  track.start_seconds = Rational(first_) / timeline_.rate;
  // After a seek, an AAC decoder makes up other noise. So a part that must lose nothing reads its way there.
  track.seek = [=, lossless = project_.export_settings.codec == Codec::ffv1](std::int64_t sample) {
    if (lossless) {
      *to_skip = sample * reader->channels();
    } else {
      reader->seek(origin_seconds + Rational(sample, reader->sample_rate()));
    }
  };
  return track;
}

WriterOptions ExportRun::writer_options(Size size, bool with_sound) {
  const bool sounds = with_sound && kind_ == OutputKind::video;
  WriterOptions options{.path = options_.path,
                        .overwrite = options_.overwrite,
                        .size = size,
                        .rate = timeline_.rate,
                        .settings = project_.export_settings,
                        .footage = footage_format(),
                        .sound = sounds ? sound_track() : std::nullopt,
                        .first_number = first_,
                        .frame_count = end_ - first_,
                        .encoder = options_.encoder,
                        .stop = progress_.stop};
  if (is_part_ && kind_ == OutputKind::video)
    options.part = {first_, end_, timeline_.only_stills ? end_ : timeline_.frame_count, timeline_.rate,
                    recipe_of(project_)};
  has_sound_ |= options.sound.has_value();
  return options;
}

void ExportRun::pre_roll(const std::function<void(Rational, std::span<const Image>)>& see) {
  read_frames_before(first_, project_, footage_, timeline_, progress_.stop, see);
}

ExportResult ExportRun::run(Writer& writer, const Draw& draw) {
  write_frames(writer, draw);
  progress_.check();
  writer.finish();
  return result(writer);
}

ExportResult ExportRun::result(const Writer& writer) const {
  ExportResult result{end_ - first_, timeline_.rate, writer.format(), writer.encoder(), has_sound_};
  result.first_frame = first_;
  for (const SourceState& source : footage_.states()) result.decoders.push_back(source.decoder);
  return result;
}

std::string ExportRun::subject() const {
  return (options_.project_file.empty() ? options_.path : options_.project_file).string();
}

void ExportRun::choose_frames() {
  const std::int64_t count = timeline_.frame_count;
  if (count == 0) throw Error("{}: the cameras share no span of time; check their offsets", subject());
  const auto marked = options_.marked ? marked_frames(project_.marks, timeline_) : std::nullopt;
  const FrameRange range = marked ? FrameRange{marked->first, marked->end} : options_.frames;
  first_ = range.first;
  is_part_ = range.first > 0 || range.end;
  if (first_ < 0 || (range.end && *range.end <= first_)) {
    throw Error("{}: the range of frames is empty", subject());
  }
  end_ = range.end.value_or(timeline_.only_stills ? first_ + 1 : count);
  if (kind_ == OutputKind::still) end_ = first_ + 1;
  if (timeline_.only_stills) return;
  if (first_ >= count) {
    throw Error("{}: there is no frame {}; the frames are 0 to {}", subject(), first_, count - 1);
  }
  if (end_ > count) progress_.note(fmt::format("the footage ends after frame {}", count - 1));
  end_ = std::min(end_, count);
}

void ExportRun::guard_inputs(const std::filesystem::path& output) const {
  InputGuard guard(project_);
  guard.protect(options_.project_file);
  if (kind_ != OutputKind::sequence) return guard.check(output);
  for (std::int64_t frame = first_; frame < end_; ++frame) {
    progress_.check();
    guard.check(numbered_path(output, frame));
  }
}

void ExportRun::note_software_decoders() const {
  if (!device_->is_cuda()) return;
  const std::vector<SourceState> sources = footage_.states();
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const SourceState& source = sources[i];
    if (!source.info || source.info->kind != SourceKind::video || source.decoder.on_gpu) continue;
    progress_.note(fmt::format("{}: decoding in software, because {}",
                               project_.sources[i].files.front().string(), source.decoder.reason));
  }
}

void ExportRun::write_frames(Writer& writer, const Draw& draw) {
  const ImageFormat format = writer.format();
  const std::size_t capacity = device_->is_cuda() ? 2 : 1;
  std::int64_t written = 0;
  ImageStage encode(capacity, progress_.stop, [&](const Image& image) {
    writer.write(image);
    progress_.step(++written, end_ - first_);
  });

  ImagePool pinned(device_, Memory::host);
  const std::unique_ptr<Queue> copies = device_->make_queue();
  ImageStage download(capacity, progress_.stop, [&](const Image& image) {
    Image copy = pinned.acquire(format);
    copies->copy(image.view(), copy.view());
    copies->wait();
    encode.push(std::move(copy));
  });
  ImageStage& next = device_->is_cuda() ? download : encode;

  ImagePool targets(device_);
  std::vector<Image> frames;
  const ReadAhead ahead{Rational(1) / timeline_.rate, timeline_.time_of(end_ - 1)};
  for (std::int64_t frame = first_; frame < end_; ++frame) {
    const Rational time = timeline_.time_of(frame);
    footage_.read(time, frames, ahead, progress_.stop);
    if (frame == first_) {
      note_software_decoders();
      progress_.step(0, end_ - first_);
    }
    Image target = targets.acquire(format);
    draw(time, frames, target);
    frames.clear();  // So that the decoders can reuse them.
    next.push(std::move(target));
  }
  download.drain();
  encode.drain();
}

}  // namespace seamline

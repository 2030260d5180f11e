#include "compute/media/source_reader.h"

#include <algorithm>
#include <tuple>

#include "compute/media/pictures.h"

namespace seamline {
namespace {

/// What decides how the files are opened and decoded.
auto opening_of(const Source& source) {
  const FormatOverride& format = source.format;
  return std::tie(source.files, source.track, format.pixels, format.size, format.stride_bytes,
                  format.header_bytes, format.software_decode);
}

}  // namespace

struct SourceReader::State {
  std::unique_ptr<Queue> queue;
  media::ReadContext context;
  ImagePool pinned_pool;
  ImagePool gpu_pool;
  Source source;
  SourceInfo info;
  std::unique_ptr<media::Pictures> pictures;
  std::uint64_t stored_serial = 0;  ///< Of the image that `delivered` was made from.
  Image delivered;

  Image upload(const Image& image) {
    Image result = gpu_pool.acquire(image.format());
    Image staged = image;
    // A raw file is read straight into pinned memory, and a still comes only once.
    if (info.kind == SourceKind::video || info.kind == SourceKind::sequence) {
      staged = pinned_pool.acquire(image.format());
      copy_on_host(image.view(), staged.view());
    }
    queue->copy(staged.view(), result.view());
    queue->wait();
    return result;
  }

  static void copy_on_host(const ImageView& from, const ImageView& to) {
    for (int plane = 0; plane < describe(from.format.pixels).plane_count(); ++plane) {
      const int row_bytes = from.format.row_bytes(plane);
      for (int y = 0; y < from.format.rows(plane); ++y)
        std::copy_n(from.row(plane, y), row_bytes, to.row(plane, y));
    }
  }

  Image deliver(Image image) {
    const ImageFormat format = media::overridden(image.format(), source);
    if (format.pixels != image.format().pixels) {
      ImageView view = image.view();
      view.format = format;
      image = Image::borrow(view, std::make_shared<Image>(image));
    }
    if (context.has_gpu() && !image.on_gpu()) image = upload(image);
    return image.with_colour(format.colour);
  }
};

SourceReader::SourceReader(std::shared_ptr<Device> device, Source source, ReaderOptions options)
    : state_(new State{device->make_queue(),
                       {device, nullptr, std::move(options)},
                       ImagePool(device, Memory::host),
                       ImagePool(device),
                       std::move(source)}) {
  state_->context.queue = state_->queue.get();
  state_->pictures = media::Pictures::open(state_->source, state_->context);
  state_->info = media::overridden(state_->pictures->info(), state_->source);
}

SourceReader::~SourceReader() = default;

const Source& SourceReader::source() const {
  return state_->source;
}

const SourceInfo& SourceReader::info() const {
  return state_->info;
}

DecoderInfo SourceReader::decoder() const {
  return state_->pictures->decoder();
}

void SourceReader::set_source(const Source& source) {
  State& state = *state_;
  std::unique_ptr<media::Pictures> pictures;
  if (opening_of(source) != opening_of(state.source)) pictures = media::Pictures::open(source, state.context);
  state.info = media::overridden((pictures ? pictures : state.pictures)->info(), source);
  if (pictures) state.pictures = std::move(pictures);
  if (source.format != state.source.format) state.stored_serial = 0;
  state.source = source;
}

bool SourceReader::prepare(bool backwards) {
  return state_->pictures->prepare(backwards);
}

void SourceReader::set_history_bytes(std::size_t bytes) {
  state_->context.options.history_bytes = bytes;
}

SourceFrame SourceReader::read(Rational time_seconds, const std::stop_token& stop, Deadline deadline) {
  State& state = *state_;
  const Rational speed = state.info.rate / state.info.detected_rate;
  const SourceFrame stored = state.pictures->read(time_seconds * speed, stop, deadline);
  if (stored.image.serial() != state.stored_serial) {
    state.stored_serial = 0;
    state.delivered = {};
    state.delivered = state.deliver(stored.image);
    state.stored_serial = stored.image.serial();
  }
  return {state.delivered, stored.time_seconds / speed, stored.exact};
}

}  // namespace seamline

#include "compute/media/read/source_reader.h"

#include <tuple>

#include "compute/media/read/delivery.h"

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
  Source source;
  media::Delivery deliver{context};
  SourceInfo info;
  std::unique_ptr<media::Pictures> pictures;
  std::uint64_t stored_serial = 0;  ///< Of the image that `delivered` was made from.
  Image delivered;
};

SourceReader::SourceReader(std::shared_ptr<Device> device, Source source, ReaderOptions options)
    : state_(new State{device->make_queue(), {device, nullptr, std::move(options)}, std::move(source)}) {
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
    // A raw file is read straight into pinned memory, and a still comes only once.
    const bool staged = state.info.kind == SourceKind::video || state.info.kind == SourceKind::sequence;
    state.delivered = state.deliver(stored.image, state.source, staged);
    state.stored_serial = stored.image.serial();
  }
  return {state.delivered, stored.time_seconds / speed, stored.exact};
}

}  // namespace seamline

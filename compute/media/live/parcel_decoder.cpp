#include "compute/media/live/parcel_decoder.h"

#include "compute/media/frame_format.h"
#include "compute/media/live/connections.h"
#include "compute/media/live/live_source.h"
#include "compute/media/read/decoder.h"
#include "compute/media/read/delivery.h"

namespace seamline {

using namespace media;

struct ParcelDecoder::State {
  explicit State(const std::shared_ptr<Device>& device)
      : queue(device->make_queue()),
        context{device, queue.get()},
        host_pool(device, Memory::host),
        gpu_pool(device) {}

  void follow(const Parcel& parcel, const Source& wanted) {
    if (wanted != asked) {
      const std::string reason = reason_for_software(source.format);
      source = asked = wanted;
      source.files = {name_of_input(wanted)};
      // These describe bare frames, or ask a device for a mode. A stream's may change.
      if (source.format.size && source.live->kind != LiveKind::pipe) source.format.pixels.reset();
      source.format.size.reset();
      if (reason != reason_for_software(source.format)) decoder.reset();
    }
    if (parcel.tracks == tracks) return;
    tracks = parcel.tracks;
    decoder.reset();
    refusal.clear();
  }

  Image deliver(const Image& image, SourceInfo detected) {
    // A device says itself what rate it took.
    if (source.live->kind == LiveKind::device) source.format.rate.reset();
    info = overridden(std::move(detected), source);
    return delivery(image, source, tracks->video != nullptr);
  }

  Image unpack(const Parcel& parcel) {
    const ImageFormat& format = tracks->info.detected;
    const Image image = host_pool.acquire(format);
    copy_on_host(raw_view(format, tracks->stride_bytes, parcel.packet->data), image.view());
    decoder_info = {"none", false, "bare frames need no decoder"};
    return deliver(image, tracks->info);
  }

  Image take(Owned<AVFrame> frame) {
    if ((frame->flags & AV_FRAME_FLAG_CORRUPT) != 0) return {};
    const Size size{frame->width, frame->height};
    check_size(size, source.files.front().string());
    inherit_tags(*frame, *tracks->video);
    const bool untagged = frame->colorspace == AVCOL_SPC_UNSPECIFIED;
    if (untagged && frame->color_primaries != AVCOL_PRI_BT2020 && is_hd(size))
      frame->colorspace = AVCOL_SPC_BT709;
    SourceInfo detected = tracks->info;
    decoder->describe(*frame, untagged, detected);
    decoder_info = decoder->info();
    if (frame->format != AV_PIX_FMT_CUDA) return deliver(repacker.borrow(std::move(frame), size), detected);
    return deliver(copy_surface(*frame, gpu_pool, *queue), detected);
  }

  std::unique_ptr<Queue> queue;
  ReadContext context;
  Delivery delivery{context};
  ImagePool host_pool, gpu_pool;
  Repacker repacker;
  Source asked, source;
  std::shared_ptr<const Tracks> tracks;
  std::unique_ptr<Decoder> decoder;
  std::string refusal;  ///< NVDEC's, of these tracks.
  bool needs_key = true;
  SourceInfo info;
  DecoderInfo decoder_info;
};

ParcelDecoder::ParcelDecoder(const std::shared_ptr<Device>& device)
    : state_(std::make_unique<State>(device)) {}

ParcelDecoder::~ParcelDecoder() = default;

void ParcelDecoder::decode(const Parcel& parcel, const Source& source, bool hurry,
                           std::vector<LivePicture>& pictures) {
  State& state = *state_;
  state.follow(parcel, source);
  if (!parcel.tracks->video) return pictures.push_back({state.unpack(parcel), parcel.show_seconds});
  if (!parcel.is_key && (state.needs_key || !state.decoder)) return;
  state.needs_key = false;
  if (!state.decoder) {
    state.decoder = std::make_unique<Decoder>(
        Decoder::Track{*parcel.tracks->video, kMicroseconds, state.source.files.front(), Decoder::Use::live},
        state.context, state.refusal.empty() ? reason_for_software(source.format) : state.refusal);
  }
  state.decoder->send(timed_packet(parcel).get(), hurry);
  while (auto frame = state.decoder->receive()) {
    const double seconds = frame->pts == AV_NOPTS_VALUE ? parcel.show_seconds
                                                        : static_cast<double>(frame->pts) / kMicroseconds.den;
    pictures.push_back({state.take(std::move(frame)), seconds});
  }
  if (const auto& refusal = state.decoder->refusal()) {
    state.refusal = *refusal;
    state.decoder.reset();
    decode(parcel, source, hurry, pictures);
  }
}

void ParcelDecoder::skip_to_keyframe() {
  state_->needs_key = true;
  if (state_->decoder) state_->decoder->flush();
}

const SourceInfo& ParcelDecoder::info() const {
  return state_->info;
}

const DecoderInfo& ParcelDecoder::decoder() const {
  return state_->decoder_info;
}

}  // namespace seamline

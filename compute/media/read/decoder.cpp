#include "compute/media/read/decoder.h"

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <bit>
#include <thread>
#include <utility>

#include "compute/core/limits.h"
#include "compute/media/read/complaints.h"
#include "compute/media/read/nvdec.h"
#include "compute/media/read/slices.h"

namespace seamline::media {
namespace {

/// Each thread holds a frame and delays a seek by one, and a rig runs several decoders.
int software_threads(const Decoder::Track& track) {
  constexpr int kMost = 8;
  constexpr int kMostLive = 4;
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1,
                    track.use == Decoder::Use::live ? kMostLive : kMost);
}

Owned<AVCodecContext> make_context(const AVCodec* codec, const Decoder::Track& track) {
  auto context = own(avcodec_alloc_context3(codec));
  if (avcodec_parameters_to_context(context.get(), &track.codec) < 0) throw std::bad_alloc();
  context->pkt_timebase = track.time_base;
  // Garbage on a wire can claim any size.
  constexpr std::int64_t kMostLivePixels = std::int64_t{8192} * 8192;
  context->max_pixels = track.use == Decoder::Use::live ? kMostLivePixels : kMaxImagePixels;
  return context;
}

/// Left alone, FFmpeg adds three surfaces for its caller to hold, each twice a picture's size. We hold none.
void spare_surfaces(AVCodecContext& codec) {
  AVBufferRef* pool = nullptr;
  if (avcodec_get_hw_frames_parameters(&codec, codec.hw_device_ctx, AV_PIX_FMT_CUDA, &pool) < 0) return;
  // Only HEVC's own count includes the picture that is being decoded.
  if (codec.codec_id != AV_CODEC_ID_HEVC)
    ++reinterpret_cast<AVHWFramesContext*>(pool->data)->initial_pool_size;
  if (av_hwframe_ctx_init(pool) >= 0) std::swap(codec.hw_frames_ctx, pool);
  av_buffer_unref(&pool);
}

/// FFmpeg passes on whatever number a damaged stream gives, and C++ may not read that as an enumeration.
void forget_unknown_tags(AVFrame& frame) {
  const auto bound = [](auto& tag, auto count, auto unspecified) {
    if (std::bit_cast<unsigned>(tag) >= static_cast<unsigned>(count)) tag = unspecified;
  };
  bound(frame.colorspace, AVCOL_SPC_NB, AVCOL_SPC_UNSPECIFIED);
  bound(frame.color_range, AVCOL_RANGE_NB, AVCOL_RANGE_UNSPECIFIED);
  bound(frame.color_primaries, AVCOL_PRI_NB, AVCOL_PRI_UNSPECIFIED);
  bound(frame.color_trc, AVCOL_TRC_NB, AVCOL_TRC_UNSPECIFIED);
  bound(frame.chroma_location, AVCHROMA_LOC_NB, AVCHROMA_LOC_UNSPECIFIED);
}

}  // namespace

std::string reason_for_software(const FormatOverride& format) {
  if (format.software_decode) return "software decoding was chosen";
  return format.pixels ? "the pixel format is overridden" : "";
}

Decoder::Decoder(const InputFile& file, const ReadContext& context, std::string software_reason)
    : Decoder({*file.stream().codecpar, file.stream().time_base, file.path(),
               file.is_still() ? Use::still : Use::video},
              context, std::move(software_reason)) {}

Decoder::Decoder(const Track& track, const ReadContext& context, std::string software_reason) {
  const AVCodecID id = track.codec.codec_id;
  const AVCodec* nvdec = find_nvdec(id);
  if (!context.has_gpu()) {
    software_reason = "the CPU is stitching";
  } else if (nvdec == nullptr) {
    software_reason = fmt::format("NVDEC does not decode {}", avcodec_get_name(id));
  }

  if (software_reason.empty()) {
    codec_ = make_context(nvdec, track);
    codec_->opaque = this;
    codec_->get_format = &choose_format;
    // Every thread would claim a surface, and NVDEC has only 32.
    codec_->thread_count = 1;
    if (attach_gpu(*codec_, context.queue->stream()) && avcodec_open2(codec_.get(), nvdec, nullptr) >= 0) {
      info_ = {"NVDEC", true};
      return;
    }
    software_reason = "NVDEC could not be started";
  }

  const AVCodec* software = avcodec_find_decoder(id);
  if (software == nullptr) {
    throw read_error(track.name, fmt::format("its codec ({}) is not supported; convert it to HEVC or ProRes",
                                             id == AV_CODEC_ID_NONE ? "unknown" : avcodec_get_name(id)));
  }
  codec_ = make_context(software, track);
  codec_->thread_count = context.device ? software_threads(track) : 1;
  const bool intra_only = (avcodec_descriptor_get(id)->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
  // Threads that share one picture delay no seek, and no live picture that one core can keep up with.
  const bool prompt =
      track.use == Use::live && track.codec.width * std::int64_t{track.codec.height} <= 2048 * 1088;
  if (track.use == Use::still || prompt ||
      (intra_only && (software->capabilities & AV_CODEC_CAP_SLICE_THREADS) != 0)) {
    codec_->thread_type = FF_THREAD_SLICE;
  }
  // Otherwise half a JPEG decodes without complaint.
  if (track.use == Use::still && id == AV_CODEC_ID_MJPEG) codec_->err_recognition = AV_EF_EXPLODE;
  if (const int status = avcodec_open2(codec_.get(), software, nullptr); status < 0) {
    throw read_error(track.name, fmt::format("its {} track cannot be decoded: {}", avcodec_get_name(id),
                                             status_text(status)));
  }
  info_ = {software->name, false, std::move(software_reason)};
}

Decoder::~Decoder() = default;

// Called again without CUDA on offer if setting NVDEC up fails. Software could then carry on, but only on
// this decoder's one thread.
AVPixelFormat Decoder::choose_format(AVCodecContext* codec, const AVPixelFormat* offered) {
  const AVPixelFormat stored = codec->sw_pix_fmt;
  const bool common =
      stored == AV_PIX_FMT_YUV420P || stored == AV_PIX_FMT_YUVJ420P || stored == AV_PIX_FMT_YUV420P10;
  const bool even = codec->width % 2 == 0 && codec->height % 2 == 0;
  for (; common && even && *offered != AV_PIX_FMT_NONE; ++offered) {
    if (*offered != AV_PIX_FMT_CUDA) continue;
    spare_surfaces(*codec);
    return AV_PIX_FMT_CUDA;
  }
  auto& self = *static_cast<Decoder*>(codec->opaque);
  self.refusal_ =
      common ? fmt::format("NVDEC cannot decode {} {} at {}x{}", avcodec_get_name(codec->codec_id),
                           self.stored_pixels(), codec->width, codec->height)
             : fmt::format("NVDEC is used only for 4:2:0 of 8 or 10 bits, not {}", self.stored_pixels());
  return AV_PIX_FMT_NONE;
}

std::string Decoder::stored_pixels() const {
  const char* name = av_get_pix_fmt_name(info_.on_gpu ? codec_->sw_pix_fmt : codec_->pix_fmt);
  return name == nullptr ? "unknown" : name;
}

void Decoder::describe(const AVFrame& frame, bool untagged, SourceInfo& info) const {
  describe_picture(frame, info);
  info.stored_pixels = stored_pixels();
  PixelFormat& pixels = info.detected.pixels;
  info.matrix_guessed = untagged && seamline::describe(pixels).model == ColourModel::yuv;
  if (info_.on_gpu) pixels = pixels == PixelFormat::nv12 ? PixelFormat::yuv420p : PixelFormat::yuv420p10;
}

// Bad data is left to show as a missing frame.
void Decoder::check(int status) {
  if (status >= 0 || status == AVERROR(EAGAIN) || status == AVERROR_EOF || status == AVERROR_INVALIDDATA)
    return;
  if (info_.on_gpu && !refusal_) refusal_ = fmt::format("NVDEC failed: {}", status_text(status));
}

// After avcodec_flush_buffers(), FFmpeg's H.264 decoder sets NVDEC up anew, which costs more than many
// frames.
void Decoder::flush_before(const AVPacket* packet) {
  const bool starts_afresh =
      packet != nullptr && packet->pts != AV_NOPTS_VALUE && is_h264_idr(*packet, *codec_);
  if (starts_afresh && !drained_ && stale_.empty() && !in_hand_.contains(packet->pts)) {
    stale_.swap(in_hand_);
    while (const auto frame = next_frame()) stale_.erase(frame->pts);
  } else {
    avcodec_flush_buffers(codec_.get());
    stale_.clear();
  }
  in_hand_.clear();
}

void Decoder::send(const AVPacket* packet, bool dispensable) {
  if (std::exchange(flush_due_, false)) flush_before(packet);
  drained_ = packet == nullptr;
  codec_->skip_frame = dispensable ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
  if (packet != nullptr) {
    void* ticket = new_ticket();
    if (!info_.on_gpu) codec_->opaque = ticket;
    in_hand_[packet->pts] = {ticket, has_blank_stretch(*packet, *codec_)};
  }
  check(avcodec_send_packet(codec_.get(), packet));
}

Owned<AVFrame> Decoder::next_frame() {
  // A failure uses up the packet that caused it, and good frames may wait behind it.
  constexpr int kMaxFailures = 64;
  auto frame = own(av_frame_alloc());
  for (int failures = 0; failures < kMaxFailures && !refusal_; ++failures) {
    const int status = avcodec_receive_frame(codec_.get(), frame.get());
    if (status >= 0) {
      forget_unknown_tags(*frame);
      return frame;
    }
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) break;
    check(status);
  }
  return nullptr;
}

Owned<AVFrame> Decoder::receive() {
  auto frame = flush_due_ ? nullptr : next_frame();
  while (frame && stale_.erase(frame->pts) != 0) frame = next_frame();
  if (!frame) return nullptr;
  stale_.clear();
  const InHand packet = in_hand_[frame->pts];
  in_hand_.erase(in_hand_.begin(), in_hand_.upper_bound(frame->pts));
  if (frame->decode_error_flags != 0 || packet.blank || drew_complaint(packet.ticket)) {
    frame->flags |= AV_FRAME_FLAG_CORRUPT;
  }
  return frame;
}

}  // namespace seamline::media

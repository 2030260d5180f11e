// Private to compute/media.
#pragma once

#include <map>
#include <optional>

#include "compute/media/read/input_file.h"
#include "compute/media/read/pictures.h"

namespace seamline::media {

/// Why a source may not use NVDEC; empty if it may.
[[nodiscard]] std::string reason_for_software(const FormatOverride& format);

/// Turns the packets of a video track into frames, on NVDEC or in software.
class Decoder {
 public:
  enum class Use { video, still, live };
  struct Track {
    const AVCodecParameters& codec;
    AVRational time_base;
    std::filesystem::path name;  ///< For messages.
    Use use = Use::video;
  };

  /// Takes NVDEC if the context has a GPU, unless there is a `software_reason`. Throws Error if FFmpeg
  /// cannot decode the codec.
  Decoder(const InputFile& file, const ReadContext& context, std::string software_reason);
  Decoder(const Track& track, const ReadContext& context, std::string software_reason);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder();

  [[nodiscard]] const DecoderInfo& info() const { return info_; }
  /// Set once NVDEC has turned the stream down, after which this decoder is of no use.
  [[nodiscard]] const std::optional<std::string>& refusal() const { return refusal_; }
  /// FFmpeg's name for the format that software would decode to.
  [[nodiscard]] std::string stored_pixels() const;
  /// Fills in what a frame tells, which was `untagged` if its matrix is a guess.
  void describe(const AVFrame& frame, bool untagged, SourceInfo& info) const;

  /// Call it once receive() has returned null. A null packet marks the end. If `dispensable`, the picture is
  /// skipped unless others lean on it.
  void send(const AVPacket* packet, bool dispensable = false);
  /// The next frame in the order of display; null if more must be sent, or at the end. One that is
  /// known to be damaged is flagged as corrupt.
  [[nodiscard]] Owned<AVFrame> receive();
  /// Forgets what was sent.
  void flush() { flush_due_ = true; }

 private:
  /// What is known of a packet whose frame has not come out.
  struct InHand {
    const void* ticket = nullptr;
    bool blank = false;
  };

  static AVPixelFormat choose_format(AVCodecContext* codec, const AVPixelFormat* offered);
  void check(int status);
  void flush_before(const AVPacket* packet);
  [[nodiscard]] Owned<AVFrame> next_frame();

  Owned<AVCodecContext> codec_;
  std::map<std::int64_t, InHand> in_hand_;  ///< By timestamp.
  std::map<std::int64_t, InHand>
      stale_;  ///< From before a flush. They may still come out, ahead of the rest.
  bool flush_due_ = false;
  bool drained_ = false;
  DecoderInfo info_;
  std::optional<std::string> refusal_;
};

}  // namespace seamline::media

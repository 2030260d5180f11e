#include "compute/media/frame_format.h"

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <algorithm>
#include <utility>

#include "compute/core/error.h"

namespace seamline::media {
namespace {

AVPixelFormat stored_pixels(const AVFrame& frame) {
  if (frame.hw_frames_ctx == nullptr) return static_cast<AVPixelFormat>(frame.format);
  return reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data)->sw_format;
}

bool is_jpeg_yuv(AVPixelFormat pixels) {
  return std::string_view(av_get_pix_fmt_name(pixels)).starts_with("yuvj");
}

std::optional<PixelFormat> from_ffmpeg(AVPixelFormat pixels) {
  std::string name = av_get_pix_fmt_name(pixels);
  if (is_jpeg_yuv(pixels)) name.erase(3, 1);
  return find_pixel_format(name);
}

PixelFormat nearest_in_table(AVPixelFormat pixels) {
  using enum PixelFormat;
  if (const auto same = from_ffmpeg(pixels)) return *same;
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(pixels);
  const bool deep = layout.comp[0].depth > 8;
  if ((layout.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0) {
    if ((layout.flags & AV_PIX_FMT_FLAG_ALPHA) != 0) return deep ? rgba64 : rgba;
    return deep ? rgb48 : rgb24;
  }
  if (layout.nb_components < 3) return deep ? gray16 : gray8;
  for (const PixelFormat planar : {yuv420p, yuv422p, yuv444p, yuv420p10, yuv422p10, yuv444p10, yuv420p12,
                                   yuv422p12, yuv444p12, yuv420p16, yuv422p16}) {
    const PixelFormatInfo& info = describe(planar);
    if (info.bits >= layout.comp[0].depth && info.chroma_shift_x <= layout.log2_chroma_w &&
        info.chroma_shift_y <= layout.log2_chroma_h) {
      return planar;
    }
  }
  return yuv444p16;
}

ColourSpec colour_of(const AVFrame& frame, PixelFormat pixels) {
  ColourSpec colour = untagged_colour(pixels);
  if (frame.color_primaries == AVCOL_PRI_BT2020) {
    colour.primaries = Primaries::bt2020;
    colour.matrix = ColourMatrix::bt2020;
  }
  switch (frame.colorspace) {
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M: colour.matrix = ColourMatrix::bt601; break;
    case AVCOL_SPC_SMPTE240M:
    case AVCOL_SPC_BT709: colour.matrix = ColourMatrix::bt709; break;
    case AVCOL_SPC_BT2020_CL:
    case AVCOL_SPC_BT2020_NCL: colour.matrix = ColourMatrix::bt2020; break;
    default: break;
  }
  if (frame.color_range == AVCOL_RANGE_MPEG) colour.range = ColourRange::limited;
  if (frame.color_range == AVCOL_RANGE_JPEG || is_jpeg_yuv(stored_pixels(frame))) {
    colour.range = ColourRange::full;
  }
  if (frame.chroma_location == AVCHROMA_LOC_CENTER) colour.siting = ChromaSiting::centre;
  if (frame.chroma_location == AVCHROMA_LOC_TOPLEFT) colour.siting = ChromaSiting::top_left;
  if (frame.color_trc == AVCOL_TRC_SMPTE2084) colour.transfer = Transfer::pq;
  if (frame.color_trc == AVCOL_TRC_ARIB_STD_B67) colour.transfer = Transfer::hlg;
  if (frame.color_trc == AVCOL_TRC_LINEAR) colour.transfer = Transfer::linear;
  if (colour.transfer == Transfer::pq || colour.transfer == Transfer::hlg) {
    if (frame.color_primaries == AVCOL_PRI_UNSPECIFIED) colour.primaries = Primaries::bt2020;
  }
  return colour;
}

/// AVFrame and AVCodecContext name all their tags alike but the siting.
template <class Target>
AVChromaLocation set_tags(Target& target, const ImageFormat& format) {
  const ColourSpec& colour = format.colour;
  const bool rgb = describe(format.pixels).model == ColourModel::rgb;
  constexpr std::array kMatrices{AVCOL_SPC_SMPTE170M, AVCOL_SPC_BT709, AVCOL_SPC_BT2020_NCL};
  constexpr std::array kTransfers{AVCOL_TRC_BT709, AVCOL_TRC_LINEAR, AVCOL_TRC_SMPTE2084,
                                  AVCOL_TRC_ARIB_STD_B67};
  constexpr std::array kSitings{AVCHROMA_LOC_LEFT, AVCHROMA_LOC_CENTER, AVCHROMA_LOC_TOPLEFT};
  target.colorspace = rgb ? AVCOL_SPC_RGB : kMatrices.at(static_cast<std::size_t>(colour.matrix));
  target.color_range = rgb || colour.range == ColourRange::full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  target.color_trc = kTransfers.at(static_cast<std::size_t>(colour.transfer));
  target.color_primaries = colour.primaries == Primaries::bt2020 ? AVCOL_PRI_BT2020 : AVCOL_PRI_BT709;
  if (describe(format.pixels).chroma_shift_x == 0) return AVCHROMA_LOC_UNSPECIFIED;
  return kSitings.at(static_cast<std::size_t>(colour.siting));
}

}  // namespace

AVPixelFormat to_ffmpeg(PixelFormat format) {
  return av_get_pix_fmt(std::string(describe(format).name).c_str());
}

ImageFormat format_of(const AVFrame& frame) {
  const PixelFormat pixels = nearest_in_table(stored_pixels(frame));
  return {{frame.width, frame.height}, pixels, colour_of(frame, pixels)};
}

ColourSpec untagged_colour(PixelFormat format) {
  const bool yuv = describe(format).model == ColourModel::yuv;
  return {.matrix = ColourMatrix::bt601, .range = yuv ? ColourRange::limited : ColourRange::full};
}

ImageView view_of(const AVFrame& frame, const ImageFormat& format) {
  ImageView view{format};
  for (int i = 0; i < describe(format.pixels).plane_count(); ++i) {
    view.planes.at(i) = {frame.data[i], frame.linesize[i]};
  }
  return view;
}

void inherit_tags(AVFrame& frame, const AVCodecParameters& container) {
  if (frame.colorspace == AVCOL_SPC_UNSPECIFIED) frame.colorspace = container.color_space;
  if (frame.color_primaries == AVCOL_PRI_UNSPECIFIED) frame.color_primaries = container.color_primaries;
  if (frame.color_trc == AVCOL_TRC_UNSPECIFIED) frame.color_trc = container.color_trc;
  if (frame.color_range == AVCOL_RANGE_UNSPECIFIED) frame.color_range = container.color_range;
}

Image copy_surface(const AVFrame& frame, ImagePool& pool, Queue& queue) {
  const ImageFormat format = format_of(frame);
  Image image = pool.acquire(format);
  queue.copy(view_of(frame, format), image.view());
  queue.wait();
  return image;
}

Owned<AVFrame> lend_frame(const Image& image) {
  auto frame = own(av_frame_alloc());
  frame->format = to_ffmpeg(carrier_of(image.format().pixels));
  frame->width = image.size().width;
  frame->height = image.size().height;
  frame->chroma_location = set_tags(*frame, image.format());
  for (std::size_t i = 0; i < image.view().planes.size(); ++i) {
    frame->data[i] = image.view().planes.at(i).data;
    frame->linesize[i] = static_cast<int>(image.view().planes.at(i).stride);
  }
  auto handle = std::make_unique<Image>(image);
  frame->buf[0] = av_buffer_create(
      frame->data[0], 0, [](void* kept, std::uint8_t* /*data*/) { delete static_cast<Image*>(kept); },
      handle.get(), AV_BUFFER_FLAG_READONLY);
  if (frame->buf[0] == nullptr) throw std::bad_alloc();
  std::ignore = handle.release();
  return frame;
}

void set_colour_tags(AVCodecContext& codec, const ImageFormat& format) {
  codec.chroma_sample_location = set_tags(codec, format);
}

Owned<AVFrame> Repacker::repack(const AVFrame& frame, AVPixelFormat to, Size size) {
  const auto from = static_cast<AVPixelFormat>(frame.format);
  const std::array<int, 6> key{frame.width, frame.height, from, size.width, size.height, to};
  if (!scaler_ || key != scaler_key_) {
    // libswscale would squeeze a yuvj format into the limited range on the way to any other.
    std::string name = av_get_pix_fmt_name(from);
    if (is_jpeg_yuv(from)) name.erase(3, 1);
    scaler_ = {
        sws_getContext(frame.width, frame.height, av_get_pix_fmt(name.c_str()), size.width, size.height, to,
                       SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP, nullptr,
                       nullptr, nullptr),
        &sws_freeContext};
    scaler_key_ = key;
    if (!scaler_) throw Error("the pixel format {} is not supported", av_get_pix_fmt_name(from));
  }
  auto result = own(av_frame_alloc());
  result->format = to;
  result->width = size.width;
  result->height = size.height;
  if (av_frame_get_buffer(result.get(), 0) < 0 || av_frame_copy_props(result.get(), &frame) < 0) {
    throw Error("out of memory for a {}x{} picture", frame.width, frame.height);
  }
  sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, result->data, result->linesize);
  return result;
}

Image Repacker::borrow(Owned<AVFrame> frame, Size size) {
  ImageFormat format = format_of(*frame);
  const bool resized = std::exchange(format.size, size) != size;
  const int planes = describe(format.pixels).plane_count();
  // Uncompressed video points into its packet, whose rows may be unaligned or run from the bottom up.
  constexpr int kRowAlignment = 4;
  bool usable = true;
  for (int i = 0; i < planes; ++i) {
    usable = usable && frame->linesize[i] > 0 && frame->linesize[i] % kRowAlignment == 0;
  }
  if (resized || !from_ffmpeg(stored_pixels(*frame))) {
    frame = repack(*frame, to_ffmpeg(format.pixels), size);
  } else if (!usable) {
    // A second reference forces the copy.
    const auto shared = own(av_frame_clone(frame.get()));
    if (av_frame_make_writable(frame.get()) < 0) throw std::bad_alloc();
  }
  const ImageView view = view_of(*frame, format);
  return Image::borrow(view, std::move(frame));
}

}  // namespace seamline::media

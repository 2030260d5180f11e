#include "tests/device/swscale.h"

extern "C" {
#include <libavutil/frame.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <memory>

#include "compute/core/error.h"

namespace seamline::test {
namespace {

AVPixelFormat format_of(PixelFormat format) {
  return av_get_pix_fmt(std::string(describe(format).name).c_str());
}

const int* coefficients(const ColourSpec& colour) {
  return sws_getCoefficients(colour.matrix == ColourMatrix::bt601   ? SWS_CS_ITU601
                             : colour.matrix == ColourMatrix::bt709 ? SWS_CS_ITU709
                                                                    : SWS_CS_BT2020);
}

int is_full(const ImageFormat& format) {
  return format.colour.range == ColourRange::full ? 1 : 0;
}

/// `end` is "src" or "dst".
void describe_end(SwsContext* context, const std::string& end, const ImageFormat& format, SwscaleMode mode) {
  const auto set = [&](const char* option, int value) {
    av_opt_set_int(context, (end + option).c_str(), value, 0);
  };
  set("w", format.size.width);
  set("h", format.size.height);
  set("_format", format_of(format.pixels));
  set("_range", is_full(format));
  if (mode == SwscaleMode::standard) return;
  const PixelFormatInfo& info = describe(format.pixels);
  if (info.chroma_shift_x > 0) set("_h_chr_pos", format.colour.siting == ChromaSiting::centre ? 128 : 0);
  if (info.chroma_shift_y > 0) set("_v_chr_pos", format.colour.siting == ChromaSiting::top_left ? 0 : 128);
}

/// Only the interface that takes frames uses threads.
auto frame_over(const ImageView& view) {
  const std::shared_ptr<AVFrame> frame(av_frame_alloc(), [](AVFrame* owned) { av_frame_free(&owned); });
  frame->width = view.format.size.width;
  frame->height = view.format.size.height;
  frame->format = format_of(view.format.pixels);
  frame->buf[0] = av_buffer_alloc(1);  // Without any buffer the frame would be copied first.
  for (int i = 0; i < 4; ++i) {
    frame->data[i] = view.planes.at(i).data;
    frame->linesize[i] = static_cast<int>(view.planes.at(i).stride);
  }
  return frame;
}

}  // namespace

bool swscale_knows(PixelFormat format) {
  const AVPixelFormat theirs = format_of(format);
  return theirs != AV_PIX_FMT_NONE && sws_isSupportedInput(theirs) > 0 && sws_isSupportedOutput(theirs) > 0;
}

std::function<void(const ImageView&, const ImageView&)> swscale(const ImageFormat& from,
                                                                const ImageFormat& to, SwscaleMode mode,
                                                                int threads) {
  av_log_set_level(AV_LOG_ERROR);
  const std::shared_ptr<SwsContext> context(sws_alloc_context(), &sws_freeContext);
  describe_end(context.get(), "src", from, mode);
  describe_end(context.get(), "dst", to, mode);
  constexpr int kAccurate = SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
  av_opt_set_int(context.get(), "sws_flags", mode == SwscaleMode::accurate ? kAccurate : SWS_BICUBIC, 0);
  av_opt_set_int(context.get(), "threads", threads, 0);
  if (sws_init_context(context.get(), nullptr, nullptr) < 0) throw Error("libswscale refuses the conversion");
  sws_setColorspaceDetails(context.get(), coefficients(from.colour), is_full(from), coefficients(to.colour),
                           is_full(to), 0, 1 << 16, 1 << 16);
  return [context](const ImageView& source, const ImageView& target) {
    if (sws_scale_frame(context.get(), frame_over(target).get(), frame_over(source).get()) < 0) {
      throw Error("libswscale failed");
    }
  };
}

}  // namespace seamline::test

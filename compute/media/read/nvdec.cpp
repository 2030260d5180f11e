#include "compute/media/read/nvdec.h"

#if SEAMLINE_WITH_CUDA
extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
}
#include <dlfcn.h>
#endif

namespace seamline::media {

const AVCodec* find_nvdec(AVCodecID codec) {
  if (codec != AV_CODEC_ID_H264 && codec != AV_CODEC_ID_HEVC && codec != AV_CODEC_ID_AV1 &&
      codec != AV_CODEC_ID_VP9) {
    return nullptr;
  }
  // By name, since the preferred decoder may be a library that knows no hardware, as for AV1.
  const AVCodec* decoder = avcodec_find_decoder_by_name(avcodec_get_name(codec));
  for (int i = 0; decoder != nullptr && avcodec_get_hw_config(decoder, i) != nullptr; ++i) {
    if (avcodec_get_hw_config(decoder, i)->device_type == AV_HWDEVICE_TYPE_CUDA) return decoder;
  }
  return nullptr;
}

#if SEAMLINE_WITH_CUDA

// AV_CUDA_USE_PRIMARY_CONTEXT refuses a context that is already running with other scheduling flags than
// FFmpeg's, so the context is handed over instead. The driver is loaded, not linked, so that the program
// starts without one.
bool attach_nvdec(AVCodecContext& decoder, const Queue& queue) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) return false;
  const auto context_of =
      reinterpret_cast<CUresult (*)(CUstream, CUcontext*)>(dlsym(driver, "cuStreamGetCtx"));
  decoder.hw_device_ctx = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
  if (context_of == nullptr || decoder.hw_device_ctx == nullptr) return false;

  auto& cuda = *static_cast<AVCUDADeviceContext*>(
      reinterpret_cast<AVHWDeviceContext*>(decoder.hw_device_ctx->data)->hwctx);
  cuda.stream = static_cast<CUstream>(queue.stream());
  return context_of(cuda.stream, &cuda.cuda_ctx) == CUDA_SUCCESS &&
         av_hwdevice_ctx_init(decoder.hw_device_ctx) >= 0;
}

#else

bool attach_nvdec(AVCodecContext& /*decoder*/, const Queue& /*queue*/) {
  return false;
}

#endif

}  // namespace seamline::media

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
bool attach_gpu(AVCodecContext& codec, void* stream) {
  static const CUcontext context = []() -> CUcontext {
    void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (driver == nullptr) return nullptr;
    const auto find = reinterpret_cast<CUresult (*)(CUdevice*, int)>(dlsym(driver, "cuDeviceGet"));
    const auto retain =
        reinterpret_cast<CUresult (*)(CUcontext*, CUdevice)>(dlsym(driver, "cuDevicePrimaryCtxRetain"));
    CUdevice device = 0;
    CUcontext primary = nullptr;
    return find(&device, 0) == CUDA_SUCCESS && retain(&primary, device) == CUDA_SUCCESS ? primary : nullptr;
  }();
  if (context == nullptr) return false;
  codec.hw_device_ctx = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
  if (codec.hw_device_ctx == nullptr) return false;

  auto& cuda = *static_cast<AVCUDADeviceContext*>(
      reinterpret_cast<AVHWDeviceContext*>(codec.hw_device_ctx->data)->hwctx);
  cuda.cuda_ctx = context;
  cuda.stream = static_cast<CUstream>(stream);
  return av_hwdevice_ctx_init(codec.hw_device_ctx) >= 0;
}

#else

bool attach_gpu(AVCodecContext& /*codec*/, void* /*stream*/) {
  return false;
}

#endif

}  // namespace seamline::media

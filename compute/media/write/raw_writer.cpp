// Bare frames and Y4M, to a file or standard output.
#include <unistd.h>

#include <cstdio>

#include "compute/media/row_io.h"
#include "compute/media/write/host_writer.h"

namespace seamline::media {
namespace {

std::string y4m_header(const ImageFormat& format, Rational rate) {
  const PixelFormatInfo& info = describe(carrier_of(format.pixels));
  const bool grey = info.model == ColourModel::grey;
  std::string layout = grey                      ? "mono"
                       : info.chroma_shift_y > 0 ? "420"
                       : info.chroma_shift_x > 0 ? "422"
                                                 : "444";
  if (info.bits > 8) layout += fmt::format("{}{}", grey ? "" : "p", info.bits);
  // The name of the siting that we write.
  if (layout == "420") layout += "mpeg2";
  return fmt::format("YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 C{} XCOLORRANGE={}\n", format.size.width,
                     format.size.height, rate.numerator(), rate.denominator(), layout,
                     format.colour.range == ColourRange::full ? "FULL" : "LIMITED");
}

class RawWriter final : public HostWriter {
 public:
  RawWriter(const std::shared_ptr<Device>& device, const WriterOptions& given, bool y4m)
      : HostWriter(device, given, y4m ? y4m_format(given) : raw_format(given)), y4m_(y4m) {
    if (given.path != "-") {
      file_.emplace(given.path, given.overwrite);
      stream_.reset(std::fopen(file_->temporary().c_str(), "ae"));
      if (!stream_) throw_write_error(given.path, errno);
    } else if (isatty(STDOUT_FILENO) != 0) {
      throw write_error(given.path, "it is a terminal; pipe the frames into a program or a file");
    }
  }

  [[nodiscard]] std::string encoder() const override { return y4m_ ? "y4m" : "raw"; }

 private:
  void write_frame(const Image& image) override {
    std::string header;
    if (y4m_) header = (frames_written() == 0 ? y4m_header(format(), options().rate) : "") + "FRAME\n";
    pieces_.clear();
    append_piece(pieces_, header.data(), header.size());
    for (int plane = 0; plane < describe(format().pixels).plane_count(); ++plane) {
      const int row_bytes = format().row_bytes(plane);
      const int rows = format().rows(plane);
      for (int y = 0; y < rows; ++y) append_piece(pieces_, image.view().row(plane, y), row_bytes);
    }
    const int error = transfer_pieces(&writev, stream_ ? fileno(stream_.get()) : STDOUT_FILENO, pieces_);
    if (error == EPIPE)
      throw write_error(options().path, "the program that read the frames has closed the pipe");
    if (error != 0) throw_write_error(file_ ? options().path : "to standard output", error);
  }

  void close() override {
    stream_.reset();
    if (file_) file_->commit();
  }

  bool y4m_;
  std::optional<AtomicFile> file_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{nullptr,
                                                          &std::fclose};  ///< Only for its descriptor.
  std::vector<iovec> pieces_;
};

}  // namespace

std::unique_ptr<Writer> open_raw_writer(const std::shared_ptr<Device>& device, const WriterOptions& options) {
  return std::make_unique<RawWriter>(device, options, output_kind(options.path) == OutputKind::y4m);
}

}  // namespace seamline::media

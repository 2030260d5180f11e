#include "compute/jobs/export/cube_faces.h"

namespace seamline {
namespace {

class FacesWriter final : public Writer {
 public:
  explicit FacesWriter(std::vector<std::unique_ptr<Writer>> faces)
      : faces_(std::move(faces)), format_(faces_.front()->format()) {
    format_.size = {3 * format_.size.width, 2 * format_.size.height};
  }

  [[nodiscard]] const ImageFormat& format() const override { return format_; }
  [[nodiscard]] std::string encoder() const override { return faces_.front()->encoder(); }

  void write(const Image& image) override {
    for (int i = 0; i < std::ssize(faces_); ++i) {
      ImageView face{faces_[i]->format(), image.view().planes};
      for (int plane = 0; plane < describe(format_.pixels).plane_count(); ++plane) {
        face.planes.at(plane).data = image.view().row(plane, i / 3 * face.format.rows(plane)) +
                                     std::ptrdiff_t{i % 3} * face.format.row_bytes(plane);
      }
      faces_[i]->write(Image::borrow(face, std::make_shared<Image>(image)));
    }
  }

  void finish() override {
    for (const auto& face : faces_) face->finish();
  }

 private:
  std::vector<std::unique_ptr<Writer>> faces_;
  ImageFormat format_;
};

}  // namespace

std::unique_ptr<Writer> open_faces_writer(ExportRun& run, std::span<const std::filesystem::path> files,
                                          int face_size) {
  // A GPU may have fewer than six encoders to spare, and all faces must come out alike.
  const std::shared_ptr<Device> cpu = Device::open(DeviceChoice::cpu);
  std::vector<std::unique_ptr<Writer>> faces;
  for (const std::filesystem::path& file : files) {
    run.guard_inputs(file);
    WriterOptions options = run.writer_options({face_size, face_size});
    options.path = file;
    if (options.part) options.part->recipe += fmt::format("-{}", faces.size());
    faces.push_back(Writer::open(cpu, options));
  }
  if (const PixelFormatInfo& info = describe(faces.front()->format().pixels);
      face_size % 2 != 0 && info.chroma_shift_x > 0) {
    throw Error("{}: faces in {} need an even size, not {}", files.front().string(), info.name, face_size);
  }
  return std::make_unique<FacesWriter>(std::move(faces));
}

}  // namespace seamline

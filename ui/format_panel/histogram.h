#pragma once

#include <QCoreApplication>
#include <QWidget>
#include <array>

#include "compute/core/project.h"
#include "compute/device/image.h"

namespace seamline {

class JobRunner;

struct Levels {
  std::array<std::array<int, 256>, 3> counts{};  ///< Of red, green and blue.
  int pixels = 0;
  int black = 0;  ///< Pixels with every channel at 0.
  int white = 0;  ///< Pixels with any channel at 255.
};

/// The levels within a camera's crop, with the shares that are clipped. They are counted off the window's
/// thread, and of the pictures that come meanwhile only the last is.
class Histogram : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Histogram)

 public:
  Histogram(JobRunner& jobs, std::shared_ptr<Device> device, QWidget* parent = nullptr);

  /// An empty frame clears it.
  void show_frame(const Image& frame, const Camera& camera);
  [[nodiscard]] const Levels& levels() const { return levels_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Subject {
    std::uint64_t serial = 0;
    ImageFormat format;
    Crop crop;
    Size crop_frame;  ///< The size to which the crop refers.
    bool operator==(const Subject&) const = default;
  };
  void count_next();

  JobRunner& jobs_;
  std::shared_ptr<Device> device_;
  Subject subject_;
  Image waiting_;
  bool counting_ = false;
  Levels levels_;
};

}  // namespace seamline

#pragma once

#include <filesystem>

#include "compute/media/live/connection.h"

namespace seamline {

/// A live source's parcels, untouched, in a file that can be read however the program ends: Matroska, or bare
/// frames. Failures throw Error. One thread at a time.
class ParcelFile {
 public:
  /// `first` is a keyframe, at whose showing the file's clock starts; write() it next. The file is `stem`
  /// with an extension, and must not exist.
  static std::unique_ptr<ParcelFile> create(const std::filesystem::path& stem, const Parcel& first);
  virtual ~ParcelFile() = default;

  /// With the file and, for bare frames, their description.
  [[nodiscard]] virtual Source source() const = 0;
  /// Whether a picture can go on in this file, as after a reconnection.
  [[nodiscard]] virtual bool suits(const Parcel& picture) const = 0;
  virtual void write(const Parcel& parcel) = 0;
  virtual void finish() = 0;
};

}  // namespace seamline

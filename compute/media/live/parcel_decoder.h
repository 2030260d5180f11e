#pragma once

#include "compute/media/live/connection.h"
#include "compute/media/read/source_reader.h"

namespace seamline {

/// Cameras send a keyframe at least this often, so a connection that gives no picture for longer is of no
/// use.
inline constexpr double kKeyframeSeconds = 12;
inline constexpr std::string_view kNothingDecodes = "what it sends does not decode to pictures";

struct LivePicture {
  Image image;  ///< As SourceReader gives them; empty if the picture was damaged.
  double show_seconds = 0;
};

/// Turns a live source's parcels into pictures, on NVDEC where it can. It starts afresh when their tracks
/// change, and then waits for a keyframe. One thread at a time.
class ParcelDecoder {
 public:
  explicit ParcelDecoder(const std::shared_ptr<Device>& device);
  ParcelDecoder(const ParcelDecoder&) = delete;
  ParcelDecoder& operator=(const ParcelDecoder&) = delete;
  ~ParcelDecoder();

  /// Adds the pictures that come out to `pictures`. In a `hurry`, one that no other leans on is left out.
  /// Throws Error if the codec or the source's overrides are of no use; bad data only loses pictures.
  void decode(const Parcel& parcel, const Source& source, bool hurry, std::vector<LivePicture>& pictures);
  /// After parcels were left out.
  void skip_to_keyframe();

  /// Of the last picture.
  [[nodiscard]] const SourceInfo& info() const;
  [[nodiscard]] const DecoderInfo& decoder() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace seamline

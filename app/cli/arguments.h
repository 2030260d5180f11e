// What a call asks for, and the options with which it says so.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compute/core/error.h"
#include "compute/device/device.h"
#include "compute/jobs/analyses/colour_job.h"
#include "compute/jobs/analyses/sync_job.h"
#include "compute/jobs/export/export_presets.h"
#include "compute/jobs/farm/farm_options.h"
#include "compute/jobs/setup/automatic.h"

namespace seamline::cli {

/// A call that is wrong whatever the files hold.
class UsageError : public Error {
 public:
  using Error::Error;
};

struct Arguments {
  std::vector<std::filesystem::path> files;
  std::filesystem::path output;
  bool overwrite = false;
  bool json = false;
  bool quiet = false;
  DeviceChoice device = DeviceChoice::automatic;
  FrameRange frames;
  bool names_frames = false;
  std::optional<ExportPreset> preset;
  bool reframe = false;
  std::vector<Overlay> overlays;
  std::string template_name;
  bool as_live = false;
  SyncOptions sync;
  CalibrateJob calibration;
  bool points_only = false;
  ColourOptions colour;
  std::filesystem::path saved_project;
  std::set<AutoStage> skipped_stages;
  std::string saved_preset, deleted_preset;
  std::vector<int> takes;
  std::string render_type;

  std::optional<EncoderChoice> encoder;
  FarmOptions farm;
  bool no_wait = false;

  bool stabilises = false;
  std::optional<MotionOrigin> motion_origin;
  bool keep_motion = false;
  bool crop = false;

  bool fixed_seams = false;
  bool keep_seams = false;
  int worst_moments = 0;
  std::filesystem::path masks_from, masks_to;

  std::optional<double> baseline_metres, focal_pixels;
  bool top_bottom = false;
  std::string depth_content;
  std::optional<std::pair<double, double>> colour_ends;
  double picture_share = 0;

  int camera = 0;
  bool reverse = false;
  std::optional<int> relink_camera;
  bool stills = false;
  Rational export_seconds;

  std::vector<Destination> live_outputs;  ///< As typed, with their secrets.
  std::optional<Rational> duration_seconds;
  std::optional<int> live_kilobits;
  Codec live_codec = Codec::h264;
  std::filesystem::path cameras_folder;
  bool calibrate_live = false, recalibrate = false, watch = false;

  std::optional<Size> size;
  std::optional<Projection> projection;
  std::optional<double> fov_degrees;
  std::optional<Rational> sound_offset_seconds;
  bool names_codec = false;
  /// The other options that describe the inputs or change the project, each as the change that it makes.
  std::vector<std::function<void(FormatOverride&)>> input_edits;
  std::vector<std::function<void(Project&)>> project_edits;

  [[nodiscard]] Overwrite overwriting() const { return overwrite ? Overwrite::allow : Overwrite::refuse; }
  /// `format` with the --in-* options. Throws UsageError if they are out of range.
  [[nodiscard]] FormatOverride input_format(FormatOverride format = {}) const;
  /// The first file, described by the --in-* options.
  [[nodiscard]] Source source() const;
  /// Applies every option that changes a project. Throws UsageError if the result is not valid.
  void apply_to(Project& project) const;
};

struct Option {
  std::string name;        ///< "--size" or "-o,--output"
  std::string value_name;  ///< Empty for a flag.
  std::string help;
  /// Throws UsageError, saying what it expected.
  std::function<void(Arguments&, const std::string& value)> read;
  bool required = false;
  bool many = false;     ///< It may be repeated and take several values, and reads each.
  bool repeats = false;  ///< Each use counts, and such options are read in the order of the call.
};

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

class Console;

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::string files_name;
  std::string files_help;
  bool needs_file = true;
  bool many_files = false;
  bool takes_addresses = false;  ///< Among its files.
  std::vector<OptionGroup> groups;
  void (*run)(const Arguments&, Console&) = nullptr;
};

/// Every subcommand with its options.
[[nodiscard]] std::vector<Command> command_table();

}  // namespace seamline::cli

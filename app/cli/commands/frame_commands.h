// `seamline stabilise`, and the options with which `stitch` and `render` stabilise and crop.
#pragma once

#include "app/cli/arguments.h"

namespace seamline::cli {

[[nodiscard]] Command stabilise_command(const std::vector<Option>& common);

/// For `stitch`. A failure is only a note, as with the other stages that a panorama can do without.
[[nodiscard]] OptionGroup stabilise_options();
void stabilise_if_asked(const Arguments& arguments, Console& console, const std::shared_ptr<Device>& device,
                        Project& project);

/// The project has had the call's other options.
[[nodiscard]] Option crop_option();
void crop_if_asked(const Arguments& arguments, Console& console, const std::shared_ptr<Device>& device,
                   Project& project);

}  // namespace seamline::cli

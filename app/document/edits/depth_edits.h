// The Depth panel's edits, and opening a stereo pair.
#pragma once

#include <QStringList>

#include "compute/jobs/depth/pair_project.h"

namespace seamline {

enum class DepthSubject { rig, cameras, rectified };

[[nodiscard]] DepthSubject subject_of(const Project& project);
/// Keeps the pair if there is one, and otherwise takes the cameras that overlap most.
void set_subject(Project& project, DepthSubject subject);
/// Choosing the camera of the other side exchanges the two.
void set_pair_camera(Project& project, bool right, int camera);

/// Of the pair, or 0 if it is not known.
[[nodiscard]] double baseline_of(const Project& project);
/// Gives a rectified pair, which is all of the project's cameras, plain lenses and places. They give it
/// metres.
void set_pair_geometry(Project& project, double baseline_metres, double focal_pixels);
/// Makes the halves of the project's one source its pair.
void split_source(Project& project, PairLayout layout);

/// True of a project that is there for its depth, and has no panorama to speak of.
[[nodiscard]] bool is_stereo_project(const Project& project);
/// If no pair is chosen and the project is two like cameras that look one way, or that nothing has placed
/// yet, this makes them the pair.
void find_stereo_pair(Project& project);
/// How a lone picture of this size is likely to hold two views.
[[nodiscard]] PairLayout likely_layout(Size size);

[[nodiscard]] QStringList stereo_calibration_wildcards();
/// From two files, of which the left comes first by name, or from one that holds both views. A calibration
/// may be among them. It reads the files, and throws Error.
[[nodiscard]] ImportedProject open_stereo_pair(QStringList files);

}  // namespace seamline

#include "app/cli/commands/trouble_report.h"

#include <cmath>
#include <glm/trigonometric.hpp>

#include "app/cli/commands/commands.h"
#include "compute/core/geometry.h"
#include "compute/core/to_glm.h"
#include "compute/jobs/seams/trouble_job.h"

namespace seamline::cli {

void report_trouble(const Arguments& arguments, Console& console) {
  if (!arguments.output.empty() || !arguments.masks_from.empty() || !arguments.masks_to.empty())
    throw UsageError("--worst only reads the project; write it or its masks in a call of their own");
  Project project = open_named_project(arguments, console);
  arguments.apply_to(project);
  std::vector<FrameTrouble> frames;
  const Timeline timeline =
      TroubleScorer(Device::open(arguments.device))
          .score(
              project, arguments.frames,
              [&](std::int64_t, FrameTrouble trouble) { frames.push_back(std::move(trouble)); },
              console.progress("frames"));
  if (timeline.frame_count == 0) throw Error("the cameras share no span of time; check their offsets");
  const std::int64_t first = arguments.frames.first;
  if (frames.empty())
    throw Error("there is no frame {}; the frames are 0 to {}", first, timeline.frame_count - 1);

  Report::List moments;
  std::string text = " Frame   Seconds  Cameras  Score   Yaw  Pitch  Lasts\n";
  for (const TroubleMoment& moment :
       worst_moments(frames, timeline.rate.to_double(), arguments.worst_moments)) {
    const SeamTrouble& seam = moment.seam;
    const std::int64_t frame = first + moment.frame;
    const Rational time = timeline.time_of(frame);
    const glm::dvec3 ray = panorama_from_rig(project, time) * to_glm(seam.direction);
    const double yaw = glm::degrees(std::atan2(ray.x, ray.z));
    const double pitch = glm::degrees(std::atan2(-ray.y, std::hypot(ray.x, ray.z)));
    moments.emplace_back(Report::Fields{{"frame", frame},
                                        {"seconds", time.to_double()},
                                        {"cameras", Report::List{int{seam.first}, int{seam.second}}},
                                        {"score", double{seam.score}},
                                        {"yaw", yaw},
                                        {"pitch", pitch},
                                        {"first_frame", first + moment.first},
                                        {"end_frame", first + moment.end}});
    text += fmt::format("{:6} {:9.2f}  {:3}, {:<2} {:6.0f} {:5.0f} {:6.0f}  {}:{}\n", frame, time.to_double(),
                        seam.first, seam.second, seam.score, yaw, pitch, first + moment.first,
                        first + moment.end);
  }
  if (moments.empty()) text = "No seam shows on these frames\n";
  conclude(arguments, console, {{"frames", std::ssize(frames)}, {"worst", std::move(moments)}}, text);
}

}  // namespace seamline::cli

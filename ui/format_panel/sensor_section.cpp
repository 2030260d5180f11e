#include <QPushButton>
#include <algorithm>

#include "app/document/job_runner.h"
#include "compute/jobs/raw_guess/mosaic_levels.h"
#include "ui/format_panel/sections.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

bool is_mosaic(std::optional<PixelFormat> pixels) {
  return pixels && describe(*pixels).model == ColourModel::bayer;
}

double full_scale(std::optional<PixelFormat> pixels) {
  return describe(pixels.value_or(PixelFormat::gray16)).full_scale();
}

/// Levels are codes, which mean the same only in mosaics of one depth.
void change_mosaics(const FormatScope& scope, Project& project, const FormatScope::Change& edit) {
  const double scale = full_scale(scope.format(project).pixels);
  scope.change(project, [&](FormatOverride& format) {
    if (is_mosaic(format.pixels) && full_scale(format.pixels) == scale) edit(format);
  });
}

void add_measure_button(Panel& panel, const FormatScope& scope, Section* section, JobRunner& jobs) {
  auto* button = new QPushButton(QObject::tr("Set from the picture"));
  button->setObjectName(button->text());
  button->setToolTip(theme::tooltip(QObject::tr(
      "Makes this frame's darkest samples black, its brightest white, and its bright parts neutral.")));
  section->add(button);
  panel.on_refresh([&scope, button](const Project& project) {
    button->setEnabled(static_cast<bool>(scope.seen(project).frame));
  });
  QObject::connect(button, &QPushButton::clicked, &panel, [&panel, &scope, &jobs] {
    Document& document = panel.document();
    const auto measure = [source = scope.source(document.project()),
                          time = document.time()](const Progress& progress) {
      SourceReader reader(Device::open(DeviceChoice::cpu), source);
      return measure_levels(reader.read(time + source.offset_seconds, progress.stop).image.view());
    };
    const Job* job =
        jobs.start(QObject::tr("Measuring levels"), measure, &panel, [&](const Development& levels) {
          document.edit(QObject::tr("Sensor levels"), [&](Project& project) {
            change_mosaics(scope, project, [&](FormatOverride& format) { set_development(format, levels); });
          });
        });
    // The answer would be for another picture.
    QObject::connect(&document, &Document::changed, job, &Job::cancel);
    QObject::connect(&document, &Document::selection_changed, job, &Job::cancel);
  });
}

}  // namespace

void add_sensor_section(Panel& panel, const FormatScope& scope, JobRunner& jobs) {
  Section* section = panel.add_section(QObject::tr("Sensor"));
  panel.show_when(section,
                  [&scope](const Project& project) { return is_mosaic(scope.format(project).pixels); });
  const auto add = [&](const SliderSpec& spec, const std::function<double(const FormatOverride&)>& read,
                       const std::function<void(FormatOverride&, double)>& write) {
    return panel.add_slider(
        section, spec, [&scope, read](const Project& project) { return read(scope.format(project)); },
        [&scope, write](Project& project, double value) {
          change_mosaics(scope, project, [&](FormatOverride& format) { write(format, value); });
        });
  };
  const auto white_of = [](const FormatOverride& format) {
    return format.white_level.value_or(full_scale(format.pixels));
  };
  ValueSlider* black = add(
      {QObject::tr("Black level"), QObject::tr("The code that the sensor gives in the dark."), "", 0, 1, 0,
       1},
      [](const FormatOverride& format) { return format.black_level; },
      [=](FormatOverride& format, double code) {
        format.black_level = std::max(std::min(code, white_of(format) - 1), 0.0);
      });
  ValueSlider* white = add(
      {QObject::tr("White level"), QObject::tr("The code at which the sensor saturates."), "", 0, 1, 0, 1},
      white_of, [](FormatOverride& format, double code) {
        format.white_level = std::max(code, format.black_level + 1);
        if (format.white_level >= full_scale(format.pixels)) format.white_level.reset();
      });
  panel.on_refresh([&scope, black, white](const Project& project) {
    const double scale = full_scale(scope.format(project).pixels);
    black->set_range(0, std::round(scale / 4));
    white->set_range(0, scale);
    white->set_neutral(scale);
  });
  const QStringList labels{QObject::tr("Red gain"), QObject::tr("Green gain"), QObject::tr("Blue gain")};
  for (int channel = 0; channel < 3; ++channel) {
    add(
        {labels[channel], QObject::tr("Multiplies this colour's samples, for white balance."), "×", 0.25, 4,
         3, 0.005, 1},
        [channel](const FormatOverride& format) { return format.gains.at(channel); },
        [channel](FormatOverride& format, double gain) { format.gains.at(channel) = gain; });
  }
  add_measure_button(panel, scope, section, jobs);
}

}  // namespace seamline

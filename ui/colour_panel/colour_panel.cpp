#include "ui/colour_panel/colour_panel.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

#include "app/document/analysis.h"
#include "app/document/edits/camera_edits.h"
#include "ui/colour_panel/gain_table.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/job_button.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

struct Matched {
  Project project;
  ColourMatch match;
};

QString account_of(const ColourMatch& match) {
  QStringList sentences;
  if (match.matched_any()) {
    sentences << ColourPanel::tr("Overlaps went from %1 to %2 EV apart.")
                     .arg(match.before_stops, 0, 'f', 2)
                     .arg(match.after_stops, 0, 'f', 2);
  }
  for (const std::string& note : match.notes) {
    const QString text = QString::fromStdString(note);
    sentences << text.left(1).toUpper() + text.mid(1) + '.';
  }
  return sentences.join(' ');
}

Correction gains_in(const Trim& trim) {
  return {.red_gain = trim.red_gain, .blue_gain = trim.blue_gain};
}

}  // namespace

ColourPanel::ColourPanel(Document& document, JobRunner& jobs, std::shared_ptr<Device> device, QWidget* parent)
    : Panel(document, parent) {
  add_match(jobs, std::move(device));
  add_options();
  add_solved();
  add_trims();
  add_vignetting();
}

void ColourPanel::add_match(JobRunner& jobs, std::shared_ptr<Device> device) {
  QLabel* account = theme::paragraph();
  account->setObjectName("colour result");
  const auto use = [account](const Matched& done) {
    account->setText(account_of(done.match));
    theme::set_role(account, done.match.notes.empty() ? "dim" : "warning");
    account->show();
  };
  const auto start = [this, &jobs, device = std::move(device), use] {
    const auto work = [device, options = options_](const Project& project, const Progress& progress) {
      Matched done{project, match_colours(device, project, options, progress)};
      apply_colours(done.project, done.match);
      return done;
    };
    return start_analysis(document(), jobs, tr("Matching colours"), tr("Match colours"), work, this, use);
  };
  add_to_head(new JobButton(
      tr("Match colours"),
      tr("Finds each camera's exposure, white balance and vignetting from the overlaps."), start));
  add_to_head(account);
  account->hide();
  connect(&document(), &Document::was_reset, account, &QWidget::hide);
}

void ColourPanel::add_options() {
  Section* section = add_section(tr("Matching"));
  QComboBox* reference = add_choice(
      section, tr("Reference"), tr("This camera stays as filmed, and the others are matched to it."), {},
      [](const Project& project) { return project.colour_reference.value_or(-1) + 1; },
      [](Project& project, int index) {
        set_colour_reference(project, index > 0 ? std::optional(index - 1) : std::nullopt);
      });
  reference->setObjectName("reference");
  list_cameras(reference, {tr("Mean of all cameras")},
               [](const Project& project) { return project.colour_reference.value_or(-1) + 1; });

  const auto add = [&](const QString& text, const QString& tooltip, bool ColourOptions::*flag) {
    QCheckBox* box = tick_box(text, tooltip);
    box->setChecked(options_.*flag);
    connect(box, &QCheckBox::toggled, this, [this, flag](bool on) { options_.*flag = on; });
    section->add(box);
  };
  add(tr("Match white balance"), tr("Otherwise the next match leaves it as it is."),
      &ColourOptions::white_balance);
  add(tr("Remove vignetting"), tr("Otherwise the next match leaves it as it is."),
      &ColourOptions::vignetting);
  add(tr("Follow auto-exposure"), tr("Otherwise the next match gives constants, from a few frames."),
      &ColourOptions::over_time);
}

void ColourPanel::list_cameras(QComboBox* box, const QStringList& first, const Read<int>& current) {
  on_refresh(
      [=](const Project& project) { show_items(box, first + camera_titles(project), current(project)); });
}

void ColourPanel::add_solved() {
  Section* section = add_section(tr("Solved values"));
  auto* table = new GainTable(document());
  section->add(table);
  on_refresh([table](const Project& /*project*/) { table->refresh(); });
  section->add(edit_button(
      tr("Clear solved values"),
      tr("Puts every camera's exposure, white balance and vignetting back as filmed. Trims stay."),
      [](Project& project) {
        for (Camera& each : project.cameras) {
          each.correction.exposure_stops = 0.0;
          each.correction.red_gain = each.correction.blue_gain = 1.0;
          each.correction.vignetting = Correction().vignetting;
        }
      }));
}

void ColourPanel::add_trims() {
  Section* section = add_section(tr("Trims"));
  QComboBox* chooser = narrow_box();
  chooser->setAccessibleName(tr("Camera"));
  section->add(chooser);
  connect(chooser, &QComboBox::activated, &document(), &Document::select_camera);
  list_cameras(chooser, {}, [this](const Project& /*project*/) { return document().selected_camera(); });

  add_slider(
      section, {tr("Exposure"), tr("Brightens this camera beyond its solved value."), " EV", -3, 3, 2, 0.01},
      [this](auto& project) -> auto& { return camera(project).correction.trim.exposure_stops; });
  const auto add = [&](const QString& label, const QString& tooltip, double WhiteBalance::*part) {
    ValueSlider* slider = add_slider(
        section, {label, tooltip, " EV", -1, 1, 3, 0.002},
        [this, part](const Project& project) {
          return white_balance(gains_in(camera(project).correction.trim), document().time()).*part;
        },
        [this, part](Project& project, double stops) {
          Trim& trim = camera(project).correction.trim;
          Correction gains = gains_in(trim);
          WhiteBalance balance = white_balance(gains, document().time());
          balance.*part = stops;
          set_white_balance(gains, document().time(), balance);
          trim = {trim.exposure_stops, gains.red_gain, gains.blue_gain};
        });
    add_keys(slider, [this](const Project& project) { return &camera(project).correction.trim.red_gain; });
  };
  add(tr("Temperature"), tr("Left is bluer and right is warmer."), &WhiteBalance::warmth);
  add(tr("Tint"), tr("Left is greener and right is more magenta."), &WhiteBalance::tint);
  section->add(edit_button(tr("Reset all trims"), tr("Puts every camera back to its solved values."),
                           [](Project& project) {
                             for (Camera& each : project.cameras) each.correction.trim = {};
                           }));
}

void ColourPanel::add_vignetting() {
  Section* section = add_section(tr("Vignetting"), false);
  add_slider(
      section, {tr("Corners"), tr("Lifts the picture's corners against its centre."), " EV", -1, 3, 2, 0.01},
      [this](const Project& project) { return corner_lift(camera(project).correction); },
      [this](Project& project, double stops) { set_corner_lift(camera(project).correction, stops); });
  const auto add_shape = [&](const QString& label, const QString& tooltip, int term) {
    add_slider(
        section, {label, tooltip, "", -1, 1, 3, 0.002},
        [this, term](const Project& project) { return camera(project).correction.vignetting.at(term); },
        [this, term](Project& project, double value) {
          auto& terms = camera(project).correction.vignetting;
          terms[1] -= value - std::exchange(terms.at(term), value);
        });
  };
  add_shape(tr("Midway"),
            tr("The fourth-power term. It reshapes the falloff, and leaves the corners as they are."), 2);
  add_shape(tr("Rim"),
            tr("The sixth-power term. It reshapes the falloff, and leaves the corners as they are."), 3);
  const auto add_centre = [&](const QString& label, double Point::*axis, int Size::*side) {
    ValueSlider* slider = add_slider(
        section, {label, tr("Of the brightest point, from the picture's middle."), " px", -1, 1, 1, 1},
        [ this, axis ](auto& project) -> auto& {
          return camera(project).correction.vignetting_shift_pixels.*axis;
        });
    on_refresh([=, this](const Project& project) {
      slider->set_range(camera(project).size.*side / -2.0, camera(project).size.*side / 2.0);
    });
  };
  add_centre(tr("Centre X"), &Point::x, &Size::width);
  add_centre(tr("Centre Y"), &Point::y, &Size::height);
  section->add(edit_button(tr("Copy vignetting to all"),
                           tr("Gives every camera this falloff. Each keeps its centre."),
                           [this](Project& project) {
                             const auto terms = camera(project).correction.vignetting;
                             for (Camera& each : project.cameras) each.correction.vignetting = terms;
                           }));
}

}  // namespace seamline

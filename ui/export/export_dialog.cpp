#include "ui/export/export_dialog.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>
#include <QVBoxLayout>

#include "app/document/export_queue.h"
#include "app/document/paths.h"
#include "app/document/timecode.h"
#include "compute/core/error.h"
#include "compute/jobs/export/export_files.h"
#include "ui/export/destination.h"
#include "ui/export/export_types.h"
#include "ui/output_panel/sound_section.h"
#include "ui/widgets/file_dialog.h"
#include "ui/widgets/panel.h"
#include "ui/widgets/question.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

QString title_of(Codec codec) {
  return QStringList{"H.264", "HEVC (H.265)", "AV1", "ProRes", ExportDialog::tr("FFV1, lossless")}.at(
      static_cast<int>(codec));
}

}  // namespace

ExportDialog::ExportDialog(const Project& project, ExportContext context, QWidget* parent)
    : QDialog(parent),
      original_(project),
      context_(std::move(context)),
      panel_(new Panel(draft_)),
      preset_(preset_box(context_.preset)),
      file_(new QLineEdit),
      frames_(new QComboBox),
      message_(theme::paragraph()) {
  setWindowTitle(tr("Export"));
  message_->setObjectName("message");
  draft_.reset(project, {});
  Section* destination = panel_->add_section(tr("File"));
  add_preset(destination);
  add_file(destination);
  add_frames(destination);
  if (FarmSection::is_offered()) {
    farm_section_.emplace(*panel_, *destination,
                          [this] { return export_types()[type_].kind != OutputKind::still; });
  }
  Section* encoding = panel_->add_section(tr("Encoding"));
  add_encoding(encoding);
  panel_->show_when(add_sound_section(*panel_, true),
                    [this](const Project&) { return export_types()[type_].kind == OutputKind::video; });
  panel_->on_refresh([this](const Project&) {
    theme::set_role(message_, "dim");
    message_->setText(summary());
  });

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  QPushButton* go = buttons->addButton(
      context_.queue->pending_count() > 0 || context_.queue->held() ? tr("Add to queue") : tr("Export"),
      QDialogButtonBox::AcceptRole);
  go->setObjectName("Export");
  theme::set_role(go, "primary");
  connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

  auto* foot = new QHBoxLayout;
  foot->setContentsMargins(12, 4, 16, 12);
  foot->setSpacing(12);
  foot->addWidget(message_, 1);
  foot->addWidget(buttons);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addWidget(panel_, 1);
  column->addLayout(foot);
  for (QPushButton* button : findChildren<QPushButton*>()) button->setAutoDefault(false);
  go->setDefault(true);
  resize(600, farm_section_ ? 600 : 560);
  follow_preset(context_.file);
  file_->setFocus();
}

ExportDialog::~ExportDialog() {
  delete panel_;  // before the document that it shows
}

PresetChoice ExportDialog::preset() const {
  return preset_in(*preset_);
}

void ExportDialog::add_preset(Section* section) {
  section->add_row(tr("Preset"), preset_, tr("Sets all that is below, for this export only."));
  QLabel* about = theme::paragraph();
  section->add_row({}, about);
  panel_->on_refresh([this, about](const Project&) { about->setText(preset_text(preset())); });
  connect(preset_, &QComboBox::activated, this, [this] {
    context_.stem = QFileInfo(to_text(path())).dir().filePath(QFileInfo(context_.stem).fileName());
    follow_preset({});
  });
}

void ExportDialog::follow_preset(const QString& file) {
  const PresetChoice chosen = preset();
  const QString suggestion =
      suggested_file(context_.stem, chosen, original_, context_.timeline.frame_count > 1);
  original_.sound = project().sound;
  draft_.reset(chosen ? with_preset(original_, *chosen) : original_, {});
  // The draft now has the settings of a video, unless a preset made them a picture's.
  type_ = chosen ? export_type_of(suggestion) : 0;
  set_aside_ =
      export_types()[type_].kind == OutputKind::video ? context_.frame_settings : original_.export_settings;
  file_->setText(file.isEmpty() ? suggestion : file);
  follow_file_name();
}

void ExportDialog::add_file(Section* section) {
  file_->setObjectName("file");
  file_->setAccessibleName(tr("File"));
  connect(file_, &QLineEdit::textChanged, this, &ExportDialog::follow_file_name);
  QToolButton* browse = theme::tool_button("folder", tr("Choose…"));
  connect(browse, &QToolButton::clicked, this, [this] {
    const QString file = ask_for_name(this, {tr("Export to"), to_text(path())});
    if (!file.isEmpty()) file_->setText(file);
  });
  section->add_row(tr("Write to"), side_by_side({file_, browse}),
                   tr("In a sequence's name, %05d stands for the frame number."));

  auto* types = new QComboBox;
  types->setMaxVisibleItems(static_cast<int>(export_types().size()));
  for (const ExportType& type : export_types()) types->addItem(tr(type.title));
  section->add_row(tr("Type"), types, tr("Equirectangular videos and JPEGs are tagged as 360°."));
  connect(types, &QComboBox::activated, this,
          [this](int index) { file_->setText(with_type(file_->text(), export_types()[index])); });
  panel_->on_refresh([this, types](const Project&) { types->setCurrentIndex(type_); });
}

void ExportDialog::add_frames(Section* section) {
  const Rational rate = context_.timeline.rate;
  frames_->addItem(tr("All"));
  if (const auto& marked = context_.marked) {
    frames_->addItem(tr("In to out: %1 to %2")
                         .arg(timecode(marked->first, rate), timecode(marked->end.value_or(1) - 1, rate)));
    frames_->setCurrentIndex(1);
  }
  connect(frames_, &QComboBox::activated, panel_, &Panel::refresh);
  panel_->show_when(section->add_row(tr("Frames"), frames_, tr("Mark a part on the timeline with I and O.")),
                    [this](const Project&) { return export_types()[type_].kind != OutputKind::still; });
}

void ExportDialog::add_encoding(Section* section) {
  const auto type = [this] { return export_types()[type_]; };
  const auto settings = [=](const Project& project) { return suited_to(type(), project.export_settings); };
  const auto fill = [this](QComboBox* box, const Panel::Read<QStringList>& items,
                           const Panel::Read<int>& current) {
    panel_->on_refresh([=](const Project& project) {
      box->clear();
      box->addItems(items(project));
      box->setCurrentIndex(current(project));
      box->parentWidget()->setVisible(box->count() > 1);
    });
  };

  const auto codec_index = [=](const Project& project) {
    const std::vector<Codec> codecs = codecs_of(type());
    const auto codec = settings(project).codec;
    return codec ? 1 + static_cast<int>(std::ranges::find(codecs, *codec) - codecs.begin()) : 0;
  };
  fill(
      panel_->add_choice(
          section, tr("Codec"),
          tr("H.264 plays everywhere. HEVC and AV1 are smaller. ProRes and FFV1 are for further editing."),
          {}, codec_index,
          [=](Project& project, int index) {
            project.export_settings.codec =
                index == 0 ? std::nullopt : std::optional(codecs_of(type()).at(index - 1));
          }),
      [=](const Project&) {
        QStringList titles{tr("H.264, or HEVC for more than 8 bits")};
        for (const Codec codec : codecs_of(type())) titles << title_of(codec);
        return titles;
      },
      codec_index);

  const auto depth_index = [=](const Project& project) {
    const std::vector<Depth> depths = depths_of(type(), settings(project));
    const auto pixels = settings(project).pixels;
    return pixels ? 1 + static_cast<int>(std::ranges::find(depths, *pixels, &Depth::pixels) - depths.begin())
                  : 0;
  };
  fill(
      panel_->add_choice(section, tr("Bit depth"),
                         tr("The first keeps the depth of the deepest camera, where the file can."), {},
                         depth_index,
                         [=](Project& project, int index) {
                           const std::vector<Depth> depths = depths_of(type(), settings(project));
                           project.export_settings.pixels =
                               index == 0 ? std::nullopt : std::optional(depths.at(index - 1).pixels);
                         }),
      [=](const Project& project) {
        QStringList titles{tr("As the footage")};
        for (const Depth& depth : depths_of(type(), settings(project))) titles << tr(depth.title);
        return titles;
      },
      depth_index);

  add_rate_control(section);

  const auto add_optional = [&]<class Enum>(const QString& label, const QString& tooltip,
                                            const QStringList& items,
                                            std::optional<Enum> ExportSettings::*field) {
    return panel_
        ->add_choice(
            section, label, tooltip, QStringList{tr("Automatic")} + items,
            [=](const Project& project) {
              const std::optional<Enum> value = project.export_settings.*field;
              return value ? 1 + static_cast<int>(*value) : 0;
            },
            [=](Project& project, int index) {
              project.export_settings.*field =
                  index == 0 ? std::nullopt : std::optional(static_cast<Enum>(index - 1));
            })
        ->parentWidget();
  };
  panel_->show_when(
      add_optional(tr("Matrix"), tr("The colours stay the same. Automatic keeps the footage's matrix."),
                   {"BT.601", "BT.709", "BT.2020"}, &ExportSettings::matrix),
      [=](const Project&) { return has_matrix(type()); });
  panel_->show_when(add_optional(tr("Levels"), tr("Players and editors expect limited range."),
                                 {tr("Limited range"), tr("Full range")}, &ExportSettings::range),
                    [=](const Project& project) { return has_range(type(), settings(project)); });
  panel_->show_when(section, [=](const Project&) { return type().suffix != QString("exr"); });
}

void ExportDialog::add_rate_control(Section* section) {
  constexpr int kUsualKilobits = 50'000;
  const auto type = [this] { return export_types()[type_]; };
  const auto settings = [=](const Project& project) { return suited_to(type(), project.export_settings); };
  const auto by_rate = [=](const Project& project) {
    return settings(project).kilobits_per_second.has_value();
  };
  const QComboBox* aim = panel_->add_choice(
      section, tr("Aim for"),
      tr("A quality spends what the picture needs. A bit rate fixes the file's size."),
      {tr("A quality"), tr("A bit rate")}, [=](const Project& project) { return by_rate(project) ? 1 : 0; },
      [=](Project& project, int index) {
        std::optional<int>& rate = project.export_settings.kilobits_per_second;
        rate = index == 0 ? std::nullopt : std::optional(rate.value_or(kUsualKilobits));
      });
  panel_->show_when(aim->parentWidget(),
                    [=](const Project& project) { return has_bit_rate(type(), settings(project)); });
  panel_->show_when(
      panel_->add_slider(
          section,
          {tr("Quality"), tr("Lower gives a smaller file, and higher a better picture."), "", 1, 100, 0, 1,
           kDefaultQuality},
          [](const Project& project) { return project.export_settings.quality.value_or(kDefaultQuality); },
          [](Project& project, double value) {
            project.export_settings.quality = std::clamp(static_cast<int>(value), 1, 100);
          }),
      [=](const Project& project) { return !by_rate(project) && has_quality(type(), settings(project)); });
  panel_->show_when(
      panel_->add_slider(
          section,
          {tr("Bit rate"), tr("On average, over the whole video."), tr(" Mb/s"), 1, 200, 1, 1, std::nullopt},
          [=](const Project& project) {
            return project.export_settings.kilobits_per_second.value_or(kUsualKilobits) / 1000.0;
          },
          [](Project& project, double value) {
            project.export_settings.kilobits_per_second =
                static_cast<int>(std::clamp(std::round(value * 1000), 100.0, 2e6));
          }),
      by_rate);
}

void ExportDialog::follow_file_name() {
  const auto is_video = [this] { return export_types()[type_].kind == OutputKind::video; };
  const bool was_video = is_video();
  if (const int type = export_type_of(file_->text().trimmed()); type >= 0) type_ = type;
  if (is_video() != was_video)
    draft_.edit({}, [this](Project& project) { std::swap(project.export_settings, set_aside_); });
  panel_->refresh();
}

std::filesystem::path ExportDialog::path() const {
  QString file = file_->text().trimmed();
  if (file.startsWith("~/")) file.replace(0, 1, QDir::homePath());
  if (export_type_of(file) < 0) file = with_type(file, export_types()[type_]);
  return to_path(
      QFileInfo(context_.file.isEmpty() ? context_.stem : context_.file).dir().absoluteFilePath(file));
}

FrameRange ExportDialog::frames() const {
  if (export_types()[type_].kind == OutputKind::still) return {context_.playhead, context_.playhead + 1};
  return frames_->currentIndex() == 1 ? context_.marked.value_or(FrameRange()) : FrameRange();
}

QString ExportDialog::summary() const {
  const Size size = project().output.size;
  const Timeline& timeline = context_.timeline;
  const std::int64_t count = frames().end.value_or(timeline.frame_count) - frames().first;
  const QString length = count == 1 ? tr("the frame at %1").arg(timecode(frames().first, timeline.rate))
                                    : tr("%1 frames at %2 fps").arg(count).arg(rate_text(timeline.rate));
  QString picture = QString("%1×%2").arg(size.width).arg(size.height);
  if (const PresetChoice chosen = preset(); chosen && product_of(*chosen) != ExportProduct::picture) {
    const std::size_t files =
        export_files(project(), {.path = "any.exr", .product = product_of(*chosen)}).size();
    picture = tr("%1 of %2").arg(files).arg(picture);
  }
  return QString("%1  ·  %2").arg(picture, length);
}

void ExportDialog::accept() {
  finish_typing();
  const ExportType& type = export_types()[type_];
  const QFileInfo file(to_text(path()));
  const PresetChoice chosen = preset();
  options_ = {.path = path(),
              .frames = frames(),
              .project_file = context_.project_file,
              .product = chosen ? product_of(*chosen) : ExportProduct::picture};
  DestinationCheck check;
  try {
    if (chosen) check_preset_file(*chosen, file.fileName().toStdString());
    if (farm_section_) farm_ = farm_section_->take();
    check = check_destination(project(), options_, context_.timeline.frame_count, *context_.queue);
  } catch (const Error& error) {
    check.objection = error.what();
  }
  if (!check.objection.isEmpty()) {
    theme::set_role(message_, "error");
    message_->setText(check.objection);
    return;
  }
  const QString& taken = check.taken;
  const bool agreed =
      taken.isEmpty() ||
      (type.kind != OutputKind::sequence
           ? may_replace(this, taken)
           : ask(this, {.text = tr("Replace %1 and the frames after it?").arg(QFileInfo(taken).fileName()),
                        .detail = tr("A sequence of that name exists already in %1.").arg(file.path()),
                        .destroy = tr("Replace")}) == Answer::destroy);
  if (!agreed) return;
  options_.overwrite = taken.isEmpty() ? Overwrite::refuse : Overwrite::allow;
  draft_.edit({},
              [&](Project& project) { project.export_settings = suited_to(type, project.export_settings); });
  QDialog::accept();
}

}  // namespace seamline

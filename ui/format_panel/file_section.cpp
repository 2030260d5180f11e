#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>

#include "app/document/timecode.h"
#include "compute/core/limits.h"
#include "ui/format_panel/format_text.h"
#include "ui/format_panel/guess_grid.h"
#include "ui/format_panel/raw_picture.h"
#include "ui/format_panel/sections.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// Builds the rows. Their callbacks copy it.
struct Rows {
  Panel& panel;
  const FormatScope& scope;
  Section* section;

  void show_if_bare(QWidget* widget) const {
    panel.show_when(widget, [*this](const Project& project) { return scope.is_bare(project); });
  }

  void show_with_layout(QWidget* widget) const {
    panel.show_when(widget, [*this](const Project& project) { return scope.has_layout(project); });
  }

  /// A fact about a file that is open and not raw.
  void add_fact(const QString& label,
                const std::function<QString(const SourceState&, const SourceInfo&)>& text) const {
    QLabel* field = theme::paragraph({}, "");
    field->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QWidget* row = section->add_row(label, field);
    row->findChild<QLabel*>()->setAlignment(Qt::AlignTop);
    panel.on_refresh([=, *this](const Project& project) {
      const SourceState& state = scope.seen(project).state;
      row->setVisible(state.info && !scope.is_bare(project));
      if (state.info) field->setText(text(state, *state.info));
    });
  }

  void add_facts() const {
    add_fact(QObject::tr("Codec"), [](const SourceState&, const SourceInfo& info) {
      return QString::fromStdString(info.codec + " · " + info.container);
    });
    add_fact(QObject::tr("Picture"), [](const SourceState&, const SourceInfo& info) {
      const bool endless = info.duration_seconds == 0;
      QString text =
          size_text(info.format.size) + " · " +
          (endless ? QObject::tr("%1 fps").arg(rate_text(info.rate)) : frames_text(info.frame_count()));
      if (info.rotation_degrees != 0)
        text += QObject::tr(" · tagged as turned %1°").arg(info.rotation_degrees);
      return text;
    });
    add_fact(QObject::tr("Decoder"),
             [](const SourceState& state, const SourceInfo&) { return decoder_text(state.decoder); });
  }

  void add_software_decode() const {
    QCheckBox* box = tick_box(QObject::tr("Always decode in software"),
                              QObject::tr("For a file that the GPU's decoder gets wrong."));
    section->add(box);
    panel.on_refresh([*this, box](const Project& project) {
      const bool forced = scope.format(project).software_decode;
      box->setChecked(forced);
      box->setVisible(forced || scope.seen(project).state.decoder.on_gpu);
    });
    QObject::connect(box, &QCheckBox::clicked, &panel, [*this](bool on) {
      panel.document().edit(QObject::tr("Decoder"), [&](Project& project) {
        scope.change(project, [&](FormatOverride& format) { format.software_decode = on; });
      });
    });
  }

  void add_pixels() const {
    // The items after the first.
    const auto offered = std::make_shared<std::vector<PixelFormat>>();
    const auto chosen = [*this, offered](const Project& project) {
      const auto found = std::ranges::find(*offered, scope.format(project).pixels);
      return found == offered->end() ? 0 : 1 + static_cast<int>(found - offered->begin());
    };
    QComboBox* box = panel.add_choice(
        section, QObject::tr("Pixel format"),
        QObject::tr(
            "How the bytes are read. A decoded picture can be read only as a format of the same layout: grey "
            "as a "
            "Bayer mosaic or as depth, say."),
        {QString()}, chosen, [*this, offered](Project& project, int index) {
          std::optional<PixelFormat> pixels;
          if (index > 0) pixels = offered->at(index - 1);
          scope.change_alike(project, [&](FormatOverride& format) {
            // Levels are codes of one depth.
            if (!pixels || !format.pixels || describe(*pixels).bits != describe(*format.pixels).bits) {
              format.black_level = 0;
              format.white_level.reset();
            }
            format.pixels = pixels;
          });
        });
    panel.on_refresh([=, *this](const Project& project) {
      const bool bare = scope.has_layout(project);
      const std::optional<SourceInfo>& info = scope.seen(project).state.info;
      box->setItemText(0, bare   ? QObject::tr("Choose…")
                          : info ? QObject::tr("Auto (%1)").arg(QString::fromStdString(info->stored_pixels))
                                 : QObject::tr("Auto"));
      std::vector<PixelFormat> suitable;
      for (const PixelFormatInfo& each : pixel_formats()) {
        if (bare || each.format == scope.format(project).pixels ||
            (info && can_read_as(info->detected, each.format))) {
          suitable.push_back(each.format);
        }
      }
      if (std::exchange(*offered, suitable) == suitable) return;
      box->model()->removeRows(1, box->count() - 1);
      for (const PixelFormat pixels : suitable) box->addItem(pixels_text(pixels));
      box->setCurrentIndex(chosen(project));
    });
  }

  /// A whole number of a raw file's layout, where 0 stands for `nothing`.
  [[nodiscard]] QWidget* number_field(const QString& name, const QString& nothing, const QString& unit,
                                      double most, const std::function<double(const FormatOverride&)>& read,
                                      const std::function<void(FormatOverride&, double)>& write) const {
    auto* field = new QDoubleSpinBox;
    field->setObjectName(name);
    field->setAccessibleName(name);
    field->setDecimals(0);
    field->setRange(0, most);
    field->setSpecialValueText(nothing);
    field->setSuffix(unit);
    field->setKeyboardTracking(false);
    field->setAlignment(Qt::AlignCenter);
    field->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    field->setMinimumWidth(40);
    panel.on_refresh([=, *this](const Project& project) {
      const QSignalBlocker quiet(field);
      if (const double value = read(scope.format(project)); field->value() != value) field->setValue(value);
    });
    QObject::connect(field, &QDoubleSpinBox::editingFinished, field, &QWidget::clearFocus);
    QObject::connect(field, &QDoubleSpinBox::valueChanged, &panel, [=, *this](double value) {
      panel.document().edit(name, [&](Project& project) {
        scope.change_alike(project, [&](FormatOverride& format) { write(format, value); });
      });
    });
    return field;
  }

  void add_layout() const {
    const auto side_field = [&](const QString& name, int Size::*side) {
      return number_field(
          name, "?", {}, kMaxImageSide,
          [side](const FormatOverride& format) { return format.size.value_or(Size{}).*side; },
          [*this, side](FormatOverride& format, double pixels) {
            format.size = format.size.value_or(panel.camera(panel.document().project()).size);
            *format.size.*side = static_cast<int>(pixels);
          });
    };
    QWidget* size = side_by_side({side_field(QObject::tr("Width"), &Size::width), theme::label("×", "dim"),
                                  side_field(QObject::tr("Height"), &Size::height)});
    show_with_layout(section->add_row(QObject::tr("Size"), size,
                                      QObject::tr("In pixels. A wrong width slants the picture.")));
    QWidget* stride = number_field(
        QObject::tr("Stride"), QObject::tr("No padding"), QObject::tr(" bytes"), 16.0 * kMaxImageSide,
        [](const FormatOverride& format) { return format.stride_bytes; },
        [](FormatOverride& format, double bytes) { format.stride_bytes = static_cast<int>(bytes); });
    show_if_bare(section->add_row(
        QObject::tr("Stride"), stride,
        QObject::tr("Bytes from a row of the first plane to the next; 0 if rows are not padded.")));
    QWidget* header = number_field(
        QObject::tr("Header"), QObject::tr("None"), QObject::tr(" bytes"), 1e15,
        [](const FormatOverride& format) { return static_cast<double>(format.header_bytes); },
        [](FormatOverride& format, double bytes) { format.header_bytes = static_cast<std::int64_t>(bytes); });
    show_if_bare(section->add_row(QObject::tr("Header"), header,
                                  QObject::tr("Bytes to skip before the first frame.")));
  }

  void add_picture(JobRunner& jobs) const {
    auto* picture = new RawPicture(jobs, panel.document(), [*this](int width) {
      panel.document().edit(QObject::tr("Width"), [&](Project& project) {
        scope.change_alike(project, [&](FormatOverride& format) {
          if (format.size) format.size->width = width;
        });
      });
    });
    section->add(picture);
    panel.on_refresh([*this, picture](const Project& project) {
      const FormatOverride& format = scope.format(project);
      const bool described = scope.is_bare(project) && format.pixels && format.size;
      picture->setVisible(described);
      if (described) picture->show_source(scope.source(project));
    });
  }

  void add_rate() const {
    const std::vector<Rational> rates{{24000, 1001}, 24, 25,  {30000, 1001},  30, 48, 50,
                                      {60000, 1001}, 60, 100, {120000, 1001}, 120};
    auto* box = new QComboBox;
    box->setEditable(true);
    box->setCompleter(nullptr);
    box->setInsertPolicy(QComboBox::NoInsert);
    box->setMaxVisibleItems(16);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    box->addItem({});
    for (const Rational rate : rates) box->addItem(rate_text(rate));
    QWidget* row = section->add_row(
        QObject::tr("Frame rate"), box,
        QObject::tr("The rate at which it was filmed, which sets its speed. Pick one, or type any."));
    panel.on_refresh([*this, box, row](const Project& project) {
      const std::optional<SourceInfo>& info = scope.seen(project).state.info;
      const std::optional<Rational> rate = scope.format(project).rate;
      // A live camera sets its own pace.
      const bool paced = scope.source(project).has_address() && !scope.has_layout(project);
      row->setVisible(!paced && (rate || !info || info->kind != SourceKind::still));
      if (box->lineEdit()->isModified()) return;
      box->setItemText(0, QObject::tr("Auto (%1)").arg(rate_text(info ? info->detected_rate : kDefaultRate)));
      box->setCurrentIndex(rate ? box->findText(rate_text(*rate)) : 0);
      box->setEditText(rate ? rate_text(*rate) : box->itemText(0));
    });
    const auto use = [*this, box, rates](const QString& text) {
      box->lineEdit()->setModified(false);
      box->clearFocus();
      panel.document().edit(QObject::tr("Frame rate"), [&](Project& project) {
        const int index = text.isEmpty() ? 0 : box->findText(text);
        std::optional<Rational> rate;
        if (index != 0) {
          rate = index > 0 ? rates.at(index - 1)
                           : Rational::parse(QString(text).replace(',', '.').toStdString());
          if (!rate) throw Error("a frame rate is a number, such as 25, 29.97 or 30000/1001");
        }
        scope.change(project, [&](FormatOverride& format) { format.rate = rate; });
      });
      panel.refresh();
    };
    QObject::connect(box, &QComboBox::textActivated, &panel, use);
    QObject::connect(box->lineEdit(), &QLineEdit::editingFinished, &panel, [box, use] {
      if (box->lineEdit()->isModified()) use(box->currentText().trimmed());
    });
  }

  /// How a raw file's length fits, or else why the file cannot be read.
  void add_note(const GuessGrid* guesses) const {
    QLabel* label = theme::paragraph();
    label->setObjectName("Note");
    section->add(label);
    panel.on_refresh([=, *this](const Project& project) {
      LengthNote note{.fits = true};
      if (const auto bytes = guesses->file_bytes(); bytes && scope.is_bare(project)) {
        note = length_note(scope.format(project), *bytes);
      }
      const SourceState& state = scope.seen(project).state;
      if (!scope.is_bare(project) && !state.opening && !state.error.empty())
        note = {QString::fromStdString(state.error)};
      label->setText(note.text);
      label->setVisible(!note.text.isEmpty());
      const char* role = note.fits ? "dim" : "warning";
      if (label->property("role") != role) theme::set_role(label, role);
    });
  }
};

}  // namespace

void add_file_section(Panel& panel, const FormatScope& scope, GuessGrid* guesses, JobRunner& jobs) {
  const Rows rows{panel, scope, panel.add_section(QObject::tr("File"))};
  rows.section->add(guesses);
  rows.show_if_bare(guesses);
  rows.add_picture(jobs);
  rows.add_note(guesses);
  rows.add_facts();
  rows.add_software_decode();
  rows.add_pixels();
  rows.add_layout();
  rows.add_rate();
}

}  // namespace seamline

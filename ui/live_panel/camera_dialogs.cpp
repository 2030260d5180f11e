#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>

#include "app/document/live_session.h"
#include "app/document/paths.h"
#include "compute/core/limits.h"
#include "compute/media/live/live_source.h"
#include "ui/format_panel/format_text.h"
#include "ui/live_panel/dialogs.h"
#include "ui/live_panel/input_fields.h"
#include "ui/live_panel/live_text.h"
#include "ui/widgets/form_dialog.h"
#include "ui/widgets/section.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

class CamerasDialog : public FormDialog {
  Q_DECLARE_TR_FUNCTIONS(CamerasDialog)

 public:
  CamerasDialog(QWidget* parent, const LiveSession& live, JobRunner& jobs)
      : FormDialog(parent, tr("Add live cameras"), tr("Connect")) {
    add_addresses();
    add_pipe_format();
    add_devices(live, jobs);
    add_trial(tr("Files as if live…"), tr("Plays videos of yours in a loop, in the place of cameras."),
              NewCameras::Kind::files);
    add_trial(tr("Demo as if live"), tr("Four fisheyes in a courtyard."), NewCameras::Kind::demo);
    rows_.front()->setFocus();
  }

  std::optional<NewCameras> ask() {
    return run([this] { take(); }) ? std::optional(chosen_) : std::nullopt;
  }

 private:
  void add_addresses() {
    form().addRow(theme::label(tr("Network cameras"), "title"));
    form().addRow(theme::paragraph(
        tr("One RTSP, RTMP, SRT, UDP or HTTP address for each, or the path of a named pipe.")));
    list_->setContentsMargins({});
    list_->setSpacing(4);
    list_->addStretch();
    scroll_->setWidget(new QWidget);
    scroll_->widget()->setLayout(list_);
    scroll_->setWidgetResizable(true);
    scroll_->setFrameShape(QFrame::NoFrame);
    scroll_->setFocusPolicy(Qt::NoFocus);
    form().addRow(scroll_);
    add_address();
    add_address();
  }

  /// There is always an empty row at the end.
  void add_address() {
    constexpr int kShownRows = 8;
    auto* row = new InputFields;
    row->setObjectName(QString("camera %1").arg(rows_.size()));
    list_->insertWidget(list_->count() - 1, row);
    if (!rows_.empty()) {
      row->address().setPlaceholderText(tr("Another camera"));
      setTabOrder(&rows_.back()->password(), &row->address());
      setTabOrder(&row->address(), &row->user());
      setTabOrder(&row->user(), &row->stream_id());
      setTabOrder(&row->stream_id(), &row->password());
    }
    rows_.push_back(row);
    scroll_->setFixedHeight((row->sizeHint().height() + list_->spacing()) *
                            std::min<int>(rows_.size(), kShownRows));
    connect(&row->address(), &QLineEdit::textChanged, this, [this, row] {
      if (row == rows_.back() && rows_.size() < kMaxCameras) add_address();
      form().setRowVisible(pipe_, std::ranges::any_of(rows_, [](const InputFields* each) {
                             return live_kind_of(each->address().text().trimmed().toStdString()) ==
                                    LiveKind::pipe;
                           }));
    });
  }

  void add_pipe_format() {
    for (const PixelFormatInfo& each : pixel_formats()) pixels_->addItem(pixels_text(each.format));
    pixels_->setCurrentText(pixels_text(PixelFormat::yuv420p));
    const auto side = [](QSpinBox* field, const QString& name, int value) {
      field->setObjectName(name);
      field->setAccessibleName(name);
      field->setRange(1, kMaxImageSide);
      field->setValue(value);
      return field;
    };
    pixels_->setObjectName(tr("Pixel format"));
    pixels_->setAccessibleName(tr("Pixel format"));
    rate_->setText("30");
    pipe_ = side_by_side({pixels_, side(width_, tr("Width"), 1920), theme::label("×", "dim"),
                          side(height_, tr("Height"), 1080), rate_, theme::label(tr("fps"), "dim")});
    add_row(tr("Frames in the pipe"), pipe_, tr("A pipe carries bare frames, and cannot say what they are."));
    form().setRowVisible(pipe_, false);
  }

  void add_devices(const LiveSession& live, JobRunner& jobs) {
    QPushButton* again = theme::button(tr("Look again"), tr("For a camera that you have just plugged in."));
    again->setAutoDefault(false);
    again->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    QWidget* title = side_by_side({theme::label(tr("Cameras on this computer"), "title"), again});
    title->setContentsMargins(0, 8, 0, 0);
    form().addRow(title);
    devices_note_->setText(tr("Looking…"));
    form().addRow(devices_note_);
    form().addRow(devices_);
    const auto look = [=, this, &jobs, list = live.list_devices] {
      again->setEnabled(false);
      const Job* job = jobs.start(
          {}, [list](const Progress&) { return list(); }, this,
          [this](const std::vector<CaptureDevice>& found) { show_devices(found); });
      connect(job, &Job::failed, devices_note_, &QLabel::setText);
      connect(job, &Job::ended, again, [again] { again->setEnabled(true); });
    };
    connect(again, &QPushButton::clicked, this, look);
    look();
  }

  void show_devices(const std::vector<CaptureDevice>& found) {
    const QStringList ticked = ticked_devices();
    qDeleteAll(std::exchange(boxes_, {}));
    devices_note_->setText(tr("None was found."));
    form().setRowVisible(devices_note_, found.empty());
    for (const CaptureDevice& device : found) {
      const QString name = QString::fromStdString(device.name);
      const QString detail = QString::fromStdString(device.error.empty() ? device.bus : device.error);
      auto* box = new QCheckBox(
          theme::button_text(fontMetrics().elidedText(name + "  ·  " + detail, Qt::ElideRight, 500)));
      box->setObjectName(name);
      box->setProperty("path", to_text(device.path));
      box->setToolTip(theme::tooltip(to_text(device.path) + '\n' + detail));
      box->setEnabled(device.error.empty());
      box->setChecked(ticked.contains(to_text(device.path)));
      devices_->addWidget(boxes_.emplace_back(box));
    }
  }

  [[nodiscard]] QStringList ticked_devices() const {
    QStringList paths;
    for (const QCheckBox* box : boxes_) {
      if (box->isChecked()) paths << box->property("path").toString();
    }
    return paths;
  }

  void add_trial(const QString& text, const QString& tooltip, NewCameras::Kind kind) {
    QPushButton* button = theme::button(text, tooltip);
    button->setAutoDefault(false);
    buttons().addButton(button, QDialogButtonBox::ResetRole);
    connect(button, &QPushButton::clicked, this, [this, kind] {
      chosen_ = {kind};
      QDialog::done(Accepted);
    });
  }

  [[nodiscard]] FormatOverride pipe_format() const {
    const auto rate = Rational::parse(rate_->text().trimmed().replace(',', '.').toStdString());
    if (!rate || *rate <= 0) throw Error("a frame rate is a number, such as 25, 29.97 or 30000/1001");
    return {pixel_formats()[pixels_->currentIndex()].format, Size{width_->value(), height_->value()}, rate};
  }

  void take() {
    chosen_ = {};
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const std::string typed = rows_[i]->typed();
      if (typed.empty()) continue;
      rows_[i]->setFocus();
      const std::optional<LiveKind> kind = live_kind_of(typed);
      // What was typed is not repeated: with no scheme, a password in it could not be told from the rest.
      if (!kind)
        throw Error("line {} is no address, device or named pipe; an address starts with rtsp:// or the like",
                    i + 1);
      if (kind == LiveKind::pipe) chosen_.pipe_format = pipe_format();
      std::ignore = live_source(typed, chosen_.pipe_format);  // which throws if it cannot be read
      chosen_.inputs << QString::fromStdString(typed);
    }
    chosen_.inputs << ticked_devices();
    if (chosen_.inputs.isEmpty()) throw Error("type an address, or tick a camera");
  }

  QScrollArea* scroll_ = new QScrollArea;
  QVBoxLayout* list_ = new QVBoxLayout;
  std::vector<InputFields*> rows_;
  QWidget* pipe_ = nullptr;
  QComboBox* pixels_ = new QComboBox;
  QSpinBox* width_ = new QSpinBox;
  QSpinBox* height_ = new QSpinBox;
  QLineEdit* rate_ = text_field(tr("Frame rate"), {});
  QLabel* devices_note_ = theme::paragraph();
  QVBoxLayout* devices_ = new QVBoxLayout;
  QList<QCheckBox*> boxes_;
  NewCameras chosen_;
};

}  // namespace

std::optional<NewCameras> ask_for_cameras(QWidget* parent, const LiveSession& live, JobRunner& jobs) {
  return CamerasDialog(parent, live, jobs).ask();
}

std::optional<Source> ask_for_address(QWidget* parent, const Document& document, int source, Login& login) {
  Source changed = document.project().sources.at(source);
  const bool locked = condition_of(document, source) == InputCondition::locked;
  const bool kept = !locked && !changed.live->secrets_id.empty();
  FormDialog dialog(parent, locked ? QObject::tr("Password needed") : QObject::tr("Change the address"),
                    QObject::tr("Connect"));
  dialog.form().addRow(theme::label(cameras_of(document, {source}), "title"));
  dialog.form().addRow(theme::paragraph(
      locked ? QObject::tr("Passwords do not travel with a project. Type this camera's, or its whole address "
                           "if that holds a key.")
      : kept ? QObject::tr(
                   "Its password is kept for this address only. Type it again if you change the address.")
             : QObject::tr("Its calibration and masks stay.")));
  auto* fields = new InputFields;
  dialog.form().addRow(fields);
  fields->address().setText(to_text(changed.files.front()));
  if (kept) fields->password().setPlaceholderText(QObject::tr("Unchanged"));
  fields->user().setText(login.user);
  fields->password().setText(login.password);
  QLineEdit& first_secret = is_srt(fields->address().text()) ? fields->stream_id() : fields->user();
  (locked ? first_secret : fields->address()).setFocus();

  const auto take = [&] {
    const std::string typed = fields->typed();
    if (kept && typed == changed.files.front().string()) return;
    if (!live_kind_of(typed)) throw Error("that is no address, device or named pipe");
    const Source made = live_source(typed, changed.format);
    if (made.live->kind != changed.live->kind) {
      changed.live = made.live;
      if (made.live->kind != LiveKind::pipe) changed.format = {};
    }
    changed.files = made.files;
    changed.live->secrets_id = made.live->secrets_id;
    login = {fields->user().text(), fields->password().text()};
  };
  return dialog.run(take) ? std::optional(changed) : std::nullopt;
}

}  // namespace seamline

#include "ui/inputs/input_list.h"

#include <QFileInfo>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>
#include <QVBoxLayout>

#include "app/document/camera_names.h"
#include "app/document/document.h"
#include "app/document/footage_files.h"
#include "app/document/live_session.h"
#include "app/document/paths.h"
#include "app/document/timecode.h"
#include "app/preview/preview.h"
#include "compute/jobs/setup/rig.h"
#include "ui/inputs/input_delegate.h"
#include "ui/live_panel/live_text.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/host_picture.h"
#include "ui/widgets/section.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/value_slider.h"

namespace seamline {
namespace {

/// The preview's list may lag behind an edit.
const SourcePreview& source_of(const Preview& preview, const Camera& camera) {
  static const SourcePreview opening{.state = {.opening = true}};
  return camera.source < std::ssize(preview.sources()) ? preview.sources()[camera.source] : opening;
}

bool has_failed(const SourceState& state) {
  return !state.opening && !state.error.empty();
}

QString state_text(const Source& source, const SourceState& state) {
  if (has_failed(state) && is_undescribed(source)) return InputList::tr("Choose its format");
  if (has_failed(state)) {
    return QFileInfo::exists(to_text(source.files.front())) ? InputList::tr("Cannot be read")
                                                            : InputList::tr("File not found");
  }
  if (!state.info) return InputList::tr("Opening…");
  const SourceInfo& info = *state.info;
  const QString size = QString("%1×%2").arg(info.format.size.width).arg(info.format.size.height);
  return info.kind == SourceKind::still ? size : InputList::tr("%1 · %2 fps").arg(size, rate_text(info.rate));
}

QString long_text(const Source& source, const SourceState& state) {
  QStringList lines;
  for (const auto& file : source.files) lines << to_text(file);
  if (has_failed(state)) lines << QString::fromStdString(state.error);
  if (state.info && state.info->kind != SourceKind::still) {
    lines << InputList::tr("%1, %2, decoded by %3")
                 .arg(duration_text(state.info->duration_seconds.to_double()),
                      QString::fromStdString(state.info->codec), QString::fromStdString(state.decoder.name));
  }
  return lines.join('\n');
}

InputRow row_of(const Project& project, int index, const SourcePreview& seen) {
  const Camera& camera = project.cameras[index];
  InputRow row{.name = camera_name(project, index),
               .detail = state_text(project.sources[camera.source], seen.state),
               .failed = has_failed(seen.state),
               .enabled = camera.enabled};
  if (seen.thumbnail) row.thumbnail = to_qimage(seen.thumbnail);
  if (const Crop& crop = camera.crop; crop.shape != CropShape::none) {
    const double width = camera.size.width;
    const double height = camera.size.height;
    const QRectF used(QPointF(crop.left / width, crop.top / height),
                      QPointF(crop.right / width, crop.bottom / height));
    if (used.intersects(row.part)) row.part &= used;
  }
  return row;
}

void make_live(InputRow& row, const Document& document, int index) {
  const Source& source = document.project().sources[index];
  const InputCondition condition = condition_of(document, index);
  const std::optional<SourceInfo>& info = document.live().input(index).info;
  if (source.has_address()) row.name = input_name(source).section("://", -1);
  row.detail = condition == InputCondition::live && info ? state_text(source, {.info = info})
                                                         : condition_text(condition);
  row.lamp = condition_colour(condition);
  row.failed = false;
}

}  // namespace

InputList::InputList(Document& document, Preview& preview, QMenu& menu, QWidget* parent)
    : QWidget(parent),
      document_(document),
      preview_(preview),
      list_(new QListWidget),
      delegate_(new InputDelegate(this)) {
  list_->setObjectName("inputs");
  list_->setAccessibleName(tr("Inputs"));
  theme::set_role(list_, "flat");
  list_->setItemDelegate(delegate_);
  list_->setUniformItemSizes(true);
  list_->setMouseTracking(true);
  list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setContextMenuPolicy(Qt::ActionsContextMenu);
  connect(list_, &QListWidget::currentRowChanged, &document_, &Document::select_camera);
  connect(delegate_, &InputDelegate::eye_clicked, this, &InputList::toggle);
  add_commands(menu);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 4, 0, 0);
  column->setSpacing(0);
  column->addWidget(list_, 1);
  column->addWidget(make_details());

  connect(&document_, &Document::changed, this, &InputList::refresh);
  connect(&document_, &Document::selection_changed, this, &InputList::refresh);
  connect(&preview_, &Preview::sources_changed, this, &InputList::refresh);
  connect(&document_.live(), &LiveSession::polled, this, &InputList::refresh);
  refresh();
}

void InputList::add_commands(QMenu& menu) {
  const auto select_by = [this](int step) {
    const auto count = static_cast<int>(document_.project().cameras.size());
    if (count > 0) document_.select_camera((document_.selected_camera() + step + count) % count);
  };
  add_command(menu, this, {tr("&Previous Camera"), Qt::Key_BracketLeft}, [=] { select_by(-1); });
  add_command(menu, this, {tr("&Next Camera"), Qt::Key_BracketRight}, [=] { select_by(1); });
  menu.addSeparator();
  enable_ =
      add_command(menu, this, {tr("&Enabled"), Qt::Key_D}, [this] { toggle(document_.selected_camera()); });
  enable_->setCheckable(true);
  relink_ = add_command(menu, this, {tr("Re&link…")}, [this] {
    const int source = document_.project().cameras.at(document_.selected_camera()).source;
    if (document_.project().sources[source].has_address()) {
      emit address_change_requested(source);
    } else {
      emit relink_requested(source);
    }
  });
  remove_ = add_command(
      menu, this, {tr("&Remove"), QKeySequence::Delete, "remove", tr("Remove the selected camera")}, [this] {
        document_.edit(tr("Remove camera"),
                       [this](Project& project) { remove_camera(project, document_.selected_camera()); });
      });
  list_->addActions({enable_, relink_, remove_});
}

QWidget* InputList::make_details() {
  auto* section = new Section(tr("Selected input"));
  QLabel* error = theme::paragraph({}, "error");
  auto* relink = new QPushButton(tr("Relink…"));
  theme::set_role(relink, "primary");
  connect(relink, &QPushButton::clicked, relink_, &QAction::trigger);
  auto* offset = new ValueSlider(
      {tr("Time offset"),
       tr("The time in this file at which the project starts. Raise it for a camera that was started early."),
       " s", -5, 5, 3, 0.005});
  connect(offset, &ValueSlider::drag_started, &document_, &Document::begin_gesture);
  connect(offset, &ValueSlider::drag_finished, &document_, &Document::end_gesture);
  connect(offset, &ValueSlider::edited, this, [this](double seconds) {
    document_.edit(tr("Time offset"), [&](Project& project) {
      const Camera& camera = project.cameras.at(document_.selected_camera());
      project.sources[camera.source].offset_seconds = Rational::from_seconds(seconds);
    });
  });
  section->add(error);
  section->add(offset);
  section->add(relink);

  const auto show = [=, this] {
    if (document_.selected_camera() < 0) return section->hide();
    const Camera& camera = document_.project().cameras[document_.selected_camera()];
    const SourceState& state = source_of(preview_, camera).state;
    const Source& source = document_.project().sources[camera.source];
    const bool broken = has_failed(state) && !is_undescribed(source) && document_.live().is_allowed(source);
    // The Live panel has a live camera's delay.
    const bool moves = state.info && state.info->kind != SourceKind::still && !preview_.is_live();
    relink->setText(source.has_address() ? tr("Change the address…") : tr("Relink…"));
    relink->setToolTip(theme::tooltip(source.has_address()
                                          ? tr("Or its password. The calibration and the masks stay.")
                                          : tr("Choose the file that this camera shows. Other missing files "
                                               "that have moved with it follow.")));
    error->setText(QString::fromStdString(state.error));
    error->setVisible(broken);
    relink->setVisible(broken);
    offset->set_value(source.offset_seconds.to_double());
    offset->setVisible(moves);
    section->setVisible(moves || broken);
  };
  connect(&document_, &Document::changed, section, show);
  connect(&document_, &Document::refused, section, show);
  connect(&document_, &Document::selection_changed, section, show);
  connect(&preview_, &Preview::sources_changed, section, show);
  QMetaObject::invokeMethod(section, show, Qt::QueuedConnection);
  return section;
}

void InputList::toggle(int camera) {
  const bool enabled = document_.project().cameras.at(camera).enabled;
  document_.edit(enabled ? tr("Disable camera") : tr("Enable camera"),
                 [=](Project& project) { project.cameras[camera].enabled = !enabled; });
}

void InputList::refresh() {
  const Project& project = document_.project();
  const QSignalBlocker quiet(list_);
  while (list_->count() > std::ssize(project.cameras)) delete list_->takeItem(list_->count() - 1);
  while (list_->count() < std::ssize(project.cameras)) list_->addItem(QString());
  std::vector<InputRow> rows;
  for (const Camera& camera : project.cameras) {
    const Source& source = project.sources[camera.source];
    const SourcePreview& seen = source_of(preview_, camera);
    const auto index = static_cast<int>(rows.size());
    QListWidgetItem* item = list_->item(index);
    InputRow& row = rows.emplace_back(row_of(project, index, seen));
    if (source.live) make_live(row, document_, camera.source);
    item->setText(row.name + ", " + row.detail);  // for screen readers
    item->setToolTip(theme::tooltip(source.live ? input_details(document_, camera.source)
                                                : long_text(source, seen.state)));
  }
  if (delegate_->set_rows(rows)) list_->viewport()->update();

  const int selected = document_.selected_camera();
  if (list_->currentRow() != selected) list_->setCurrentRow(selected);
  for (QAction* action : list_->actions()) action->setEnabled(selected >= 0);
  const bool has_address = selected >= 0 && project.sources[project.cameras[selected].source].has_address();
  relink_->setText(has_address ? tr("Change &Address…") : tr("Re&link…"));
  enable_->setChecked(selected >= 0 && project.cameras[selected].enabled);
}

}  // namespace seamline

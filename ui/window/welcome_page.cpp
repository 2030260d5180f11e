#include "ui/window/welcome_page.h"

#include <QAction>
#include <QDir>
#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

#include "app/document/job_runner.h"
#include "ui/widgets/job_view.h"
#include "ui/widgets/section.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr int kColumnWidth = 560;
constexpr int kShownRecent = 5;

QLabel* picture(const QIcon& icon, int side) {
  QLabel* label = theme::label();
  label->setPixmap(icon.pixmap({side, side}, label->devicePixelRatio()));
  return label;
}

QPushButton* button_for(QAction* action, const QString& text, const char* role = "") {
  auto* button = new QPushButton(text);
  button->setObjectName(text);
  button->setToolTip(action->toolTip());
  theme::set_role(button, role);
  QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
  return button;
}

QWidget* make_title() {
  auto* title = new QWidget;
  auto* grid = new QGridLayout(title);
  grid->setContentsMargins({});
  grid->setHorizontalSpacing(16);
  grid->setVerticalSpacing(0);
  grid->addWidget(picture(theme::icon("seamline"), 60), 0, 0, 2, 1);
  grid->addWidget(theme::label("Seamline", "display"), 0, 1, Qt::AlignBottom);
  grid->addWidget(
      theme::label(WelcomePage::tr("Stitch multi-camera and dual-fisheye footage into 360° video"), "dim"), 1,
      1, Qt::AlignTop);
  grid->setColumnStretch(1, 1);
  return title;
}

QWidget* make_drop_area(QAction* add_footage, QAction* open_project) {
  auto* area = new QFrame;
  area->setObjectName("drop");
  auto* column = new QVBoxLayout(area);
  column->setContentsMargins(24, 30, 24, 30);
  column->setSpacing(6);
  const auto add = [column](QWidget* widget) { column->addWidget(widget, 0, Qt::AlignHCenter); };
  add(picture(theme::icon("film", theme::kFaint), 36));
  add(theme::label(WelcomePage::tr("Drop your footage here"), "heading"));
  add(theme::label(WelcomePage::tr("A video or photo from each camera, a dual-fisheye file, or a project"),
                   "dim"));
  column->addSpacing(12);
  add(side_by_side({button_for(add_footage, WelcomePage::tr("Choose footage…"), "primary"),
                    button_for(open_project, WelcomePage::tr("Open a project…"))}));
  return area;
}

QWidget* make_demo_row(QAction* open_demo) {
  QPushButton* play = button_for(open_demo, WelcomePage::tr("Play the demo"));
  play->setIcon(theme::icon("play", theme::kAccent));
  play->setIconSize({13, 13});
  QLabel* text =
      theme::label(WelcomePage::tr("No footage at hand? Try a courtyard filmed by four fisheyes."), "dim");
  text->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  return side_by_side({text, play});
}

}  // namespace

WelcomePage::WelcomePage(QAction* add_footage, QAction* open_project, QAction* open_demo, QWidget* parent)
    : QFrame(parent), choices_(new QWidget), busy_(new QFrame), recent_(new QWidget) {
  setObjectName("welcome");
  auto* recent_rows = new QVBoxLayout(recent_);
  recent_rows->setContentsMargins({});
  recent_rows->setSpacing(2);

  auto* page = new QWidget;
  page->setFixedWidth(kColumnWidth);
  auto* column = new QVBoxLayout(page);
  column->setContentsMargins({});
  column->setSpacing(18);
  column->addWidget(make_title());
  column->addWidget(choices_);
  column->addWidget(busy_);

  auto* choices = new QVBoxLayout(choices_);
  choices->setContentsMargins({});
  choices->setSpacing(column->spacing());
  choices->addWidget(make_drop_area(add_footage, open_project));
  choices->addWidget(make_demo_row(open_demo));
  choices->addWidget(recent_);
  busy_->setObjectName("busy");
  (new QVBoxLayout(busy_))->setContentsMargins(20, 24, 16, 24);
  show_choices_if_idle();

  auto* outer = new QVBoxLayout(this);
  outer->addStretch(2);
  outer->addWidget(page, 0, Qt::AlignHCenter);
  outer->addStretch(3);
}

void WelcomePage::offer_live(QAction* add_cameras, QAction* demo_as_live) {
  QLabel* text = theme::label(tr("Streaming? Stitch network or USB cameras live."), "dim");
  text->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  QPushButton* add = button_for(add_cameras, tr("Live cameras…"));
  add->setIcon(theme::icon("page-live", theme::kError));
  add->setIconSize({13, 13});
  auto* choices = static_cast<QVBoxLayout*>(choices_->layout());
  choices->insertWidget(choices->indexOf(recent_),
                        side_by_side({text, button_for(demo_as_live, tr("Try it live")), add}));
}

void WelcomePage::set_recent(const QStringList& files) {
  for (QWidget* row : recent_->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
    row->hide();
    row->deleteLater();
  }
  recent_->setVisible(!files.isEmpty());
  recent_->layout()->addWidget(theme::label(tr("Recent projects"), "title"));
  for (const QString& file : files.mid(0, kShownRecent)) {
    const QFileInfo info(file);
    auto* row =
        new QPushButton(theme::button_text(fontMetrics().elidedText(info.fileName(), Qt::ElideMiddle, 220)));
    theme::set_role(row, "row");
    row->setIcon(theme::icon("equirect", theme::kDim));
    row->setToolTip(theme::tooltip(file));
    auto* beside = new QHBoxLayout(row);
    beside->setContentsMargins(0, 0, 8, 0);
    beside->addWidget(theme::label(fontMetrics().elidedText(info.path(), Qt::ElideLeft, 280), "faint"), 0,
                      Qt::AlignRight);
    connect(row, &QPushButton::clicked, this, [this, file] { emit recent_chosen(file); });
    recent_->layout()->addWidget(row);
  }
}

void WelcomePage::show_job(Job& job) {
  busy_->layout()->addWidget(new JobView(job));
  ++jobs_;
  show_choices_if_idle();
  connect(&job, &Job::ended, this, [this] {
    --jobs_;
    show_choices_if_idle();
  });
}

void WelcomePage::show_choices_if_idle() {
  if (jobs_ > 0) setFocus();  // or Cancel would get it, and Space would stop the job
  choices_->setVisible(jobs_ == 0);
  busy_->setVisible(jobs_ > 0);
}

}  // namespace seamline

// What the live suite needs to play the operator.
#pragma once

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QTimer>
#include <QTreeView>

#include "app/document/live_session.h"
#include "tests/ui/studio.h"
#include "ui/viewport/viewport.h"
#include "ui/window/editor.h"

namespace seamline::test {

/// Runs `act` in the next dialog with this title, once it is open. It must close the dialog.
inline void in_dialog(const QString& title, const std::function<void(QDialog*)>& act) {
  auto* timer = new QTimer(qApp);
  QObject::connect(timer, &QTimer::timeout, [=] {
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    if (dialog == nullptr || dialog->windowTitle() != title) return;
    timer->stop();
    timer->deleteLater();
    act(dialog);
    if (dialog->isVisible())
      qFatal("'%s' stayed open: %s", qPrintable(title),
             qPrintable(dialog->findChild<QLabel*>("error")->text()));
  });
  timer->start(10);
}

/// Replaces a field's text key by key, without Enter.
inline void fill(QWidget* parent, const QString& name, const QString& text) {
  auto* field = find<QLineEdit>(parent, name);
  field->selectAll();
  QTest::keyClicks(field, text);
}

inline void paste(QWidget* parent, const QString& name, const QString& text) {
  QApplication::clipboard()->setText(text);
  QTest::keySequence(find<QLineEdit>(parent, name), QKeySequence::Paste);
}

/// A tick box is hit at its box, since its middle may be empty.
inline void tick(QWidget* box) {
  QTest::mouseClick(box, Qt::LeftButton, {}, {6, box->height() / 2});
}

/// All the words that a window could show, hidden or not.
inline QString words_in(const QWidget* window) {
  QStringList words{window->windowTitle()};
  for (const QWidget* widget : window->findChildren<QWidget*>()) {
    words << widget->toolTip() << widget->accessibleName() << widget->property("currentText").toString();
    const auto* field = qobject_cast<const QLineEdit*>(widget);
    words << (field != nullptr ? field->displayText() : widget->property("text").toString());
    const auto* view = qobject_cast<const QAbstractItemView*>(widget);
    for (int row = 0; view != nullptr && row < view->model()->rowCount(); ++row) {
      for (const int role : {Qt::DisplayRole, Qt::ToolTipRole})
        words << view->model()->index(row, 0).data(role).toString();
    }
  }
  for (const QAction* action : window->findChildren<QAction*>()) words << action->text() << action->toolTip();
  return words.join('\n');
}

class LiveDesk : public Studio {
 public:
  LiveDesk() : Studio(DeviceChoice::automatic) {
    connect(&preview(), &Preview::picture_ready, this, [this](const seamline::Picture& picture) {
      last = picture;
      ++pictures;
    });
  }

  [[nodiscard]] LiveSession& live() { return document().live(); }
  [[nodiscard]] QWidget* panel(const QString& title = "Live") {
    editor()->show_panel(title);
    return test::find(this, title + " panel");
  }
  [[nodiscard]] QString cell(int camera, int column) {
    return test::find<QTreeView>(panel(), "live inputs")->model()->index(camera, column).data().toString();
  }
  [[nodiscard]] QString text_of(const QString& label) const {
    return test::find<QLabel>(this, label)->text();
  }
  [[nodiscard]] bool says(const QString& words) const { return notices().join('\n').contains(words); }
  [[nodiscard]] bool is_idle() const { return findChild<QWidget*>("cancel") == nullptr; }
  /// A button of a notice.
  [[nodiscard]] QWidget* offer(const QString& label) const {
    for (const NoticeBar* bar : findChildren<NoticeBar*>()) {
      if (bar->isVisible() && bar->findChild<QWidget*>(label) != nullptr) return test::find(bar, label);
    }
    qFatal("no notice offers '%s'", qPrintable(label));
  }

  /// Waits until each of these sources, or of all, has shown several new pictures of the project as it is.
  [[nodiscard]] bool runs(std::vector<int> sources = {}) {
    std::map<int, std::set<std::uint64_t>> seen;
    return wait_for([&] {
      if (last.project != document().snapshot() || last.frames.empty()) return false;
      for (int i = 0; i < std::ssize(last.frames); ++i) {
        if (!sources.empty() && std::ranges::count(sources, i) == 0) continue;
        seen[i].insert(last.frames[i].serial());
      }
      return std::ranges::all_of(seen, [](const auto& each) { return each.second.size() > 3; });
    });
  }

  seamline::Picture last;
  int pictures = 0;
};

}  // namespace seamline::test

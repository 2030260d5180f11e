#include "ui/widgets/wait.h"

#include <QEventLoop>
#include <QLabel>
#include <QTimer>
#include <future>

#include "ui/widgets/theme.h"

namespace seamline {

void wait_for_work(QWidget* window, const QString& title, const std::function<void()>& work) {
  constexpr std::chrono::milliseconds kUnnoticed{20};
  constexpr std::chrono::milliseconds kLookInterval{15};
  constexpr std::chrono::milliseconds kShownAfter{250};
  std::future<void> done = std::async(std::launch::async, work);
  if (done.wait_for(kUnnoticed) == std::future_status::ready) return done.get();

  const std::unique_ptr<QLabel> sign(theme::label(title, "title"));
  sign->setParent(window);
  sign->setObjectName("busy");
  sign->setContentsMargins(32, 20, 32, 20);
  QTimer::singleShot(kShownAfter, sign.get(), [&] {
    sign->adjustSize();
    sign->move(window->rect().center() - sign->rect().center());
    sign->show();
  });
  QEventLoop loop;
  QTimer look;
  QObject::connect(&look, &QTimer::timeout, &loop, [&] {
    if (done.wait_for(std::chrono::seconds(0)) == std::future_status::ready) loop.quit();
  });
  look.start(kLookInterval);
  loop.exec(QEventLoop::ExcludeUserInputEvents);
  done.get();
}

}  // namespace seamline

#pragma once

#include <QDateTime>
#include <QLockFile>
#include <QThreadPool>
#include <QTimer>
#include <memory>
#include <optional>

#include "app/document/document.h"

namespace seamline {

/// Keeps a copy of the document's unsaved work in a folder, so that a crash loses a second or two at most.
/// Each running studio has its own copy, and a lock that marks it as in use. The user's file is never
/// touched.
class Recovery : public QObject {
  Q_OBJECT

 public:
  /// A copy whose studio is gone.
  struct Abandoned {
    QString id;
    QString name;  ///< The document's.
    QDateTime written;
  };

  Recovery(Document& document, const QString& folder, QObject* parent = nullptr);
  /// Leaves the copy unless discard() was called, since only the user may give up their work.
  ~Recovery() override;

  /// The newest, if there is any.
  [[nodiscard]] std::optional<Abandoned> find_abandoned() const;
  /// Opens it in the document, unsaved and with the origin that it had. Throws Error.
  void restore(const Abandoned& copy) { restore(copy, read(copy)); }
  /// The same in two halves. The first is for any thread.
  [[nodiscard]] Project read(const Abandoned& copy) const;
  void restore(const Abandoned& copy, Project project);
  void discard(const Abandoned& copy);
  /// The user has chosen to close the document without saving it.
  void discard();

 signals:
  /// Once, and then not again until a copy has been written.
  void failed(const QString& reason);

 private:
  [[nodiscard]] QString file_of(const QString& id, const char* suffix) const;
  [[nodiscard]] std::unique_ptr<QLockFile> try_lock(const QString& id) const;
  void write();
  void remove(const QString& id);

  Document& document_;
  QString folder_;
  QString id_;
  std::unique_ptr<QLockFile> lock_;
  QTimer timer_;
  bool failing_ = false;  ///< The writer's thread alone uses it.
  QThreadPool writer_;    ///< One thread, so that writes and removals keep their order.
};

}  // namespace seamline

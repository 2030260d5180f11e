// Holds the manual to the tree and to the program.
#include <QDirIterator>
#include <QRegularExpression>

#include "tests/support/tools.h"

namespace {

QString read(const QString& path) {
  QFile file(QDir(SOURCE_FOLDER).filePath(path));
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QString();
}

/// The first group of each match.
QStringList all_of(const QString& pattern, const QString& text) {
  QStringList found;
  for (const auto& match : QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text))
    found << match.captured(1);
  return found;
}

QStringList pages() {
  QStringList paths = QDir(SOURCE_FOLDER).entryList({"README.md", "CONTRIBUTING.md", "CHANGELOG.md"});
  for (const QString& name : QDir(SOURCE_FOLDER "/docs").entryList({"*.md"})) paths << "docs/" + name;
  return paths;
}

/// As GitHub makes them from the headings.
QStringList anchors_of(const QString& page) {
  static const QRegularExpression kDropped("[^\\w -]");
  QStringList anchors = all_of("^#+ (.*)$", read(page).toLower());
  for (QString& anchor : anchors) anchor.remove(kDropped).replace(' ', '-');
  return anchors;
}

/// The links, paths and test programs that a page names, and that are not there.
QStringList dead_ends(const QString& page, const QString& text) {
  const QDir root(SOURCE_FOLDER);
  QStringList dead;
  for (const QString& link : all_of(R"(\]\((?!https?:)([^) ]+)\))", text)) {
    const QString file = link.section('#', 0, 0);
    const QString target = file.isEmpty() ? page : QFileInfo(page).path() + '/' + file;
    if (!root.exists(target) || (link.contains('#') && !anchors_of(target).contains(link.section('#', 1))))
      dead << link;
  }
  for (
      const QString& path : all_of(
          R"(`((?:app|cmake|compute|docs|kernels|packaging|render|resources|scripts|tests|ui)/[\w./-]*)[` ])",
          text)) {
    if (!root.exists(path)) dead << path;
  }
  for (const QString& suite : all_of(R"(`(?:build/bin/)?test-(\w+))", text)) {
    const QDirIterator files(root.filePath("tests"), {suite + "_test.cpp"}, QDir::Files,
                             QDirIterator::Subdirectories);
    if (!files.hasNext()) dead << "test-" + suite;
  }
  return dead;
}

QStringList options_in(const QString& text) {
  return all_of("(--[a-z][a-z-]*)", text);
}

QString help_of(const QStringList& command) {
  return seamline::test::run(QCoreApplication::applicationDirPath() + "/seamline",
                             command + QStringList("--help"))
      .out;
}

}  // namespace

class DocsTest : public QObject {
  Q_OBJECT

 private slots:
  void nothing_named_is_missing() {
    const QString readme = read("README.md");
    QStringList faults;
    for (const QString& page : pages()) {
      for (const QString& name : dead_ends(page, read(page))) faults << page + " names " + name;
      if (page != "README.md" && !readme.contains("](" + page)) faults << "README.md has no link to " + page;
    }
    QVERIFY2(faults.empty(), qPrintable(faults.join('\n')));
  }

  void what_is_missing_is_found() {
    QCOMPARE(dead_ends("docs/sync.md",
                       "[a](#outcomes) [b](../README.md#manual) `kernels/lens.h` `test-docs` [](int a)"),
             QStringList());
    QCOMPARE(dead_ends("docs/sync.md", "[a](#gone) [b](README.md) `kernels/gone.h` `test-gone`"),
             QStringList({"#gone", "README.md", "kernels/gone.h", "test-gone"}));
  }

  void options_agree_with_the_help() {
    QString manual;
    for (const QString& page : pages()) manual += read(page).remove("\\\n");
    const QStringList documented = options_in(manual);
    const QStringList commands = all_of("^  ([a-z]+)  ", help_of({}));
    QVERIFY(commands.contains("render"));
    QStringList faults;
    for (const QString& command : commands) {
      const QStringList known = options_in(help_of({command}));
      for (const QString& option :
           options_in(all_of("seamline " + command + R"( ([^`#|\n]*))", manual).join(' '))) {
        if (!known.contains(option)) faults << command + " does not take " + option;
      }
      for (const QString& option : known) {
        if (!documented.contains(option)) faults << "no page names " + command + ' ' + option;
      }
    }
    QVERIFY2(faults.empty(), qPrintable(faults.join('\n')));
  }
};

QTEST_GUILESS_MAIN(DocsTest)
#include "docs_test.moc"

// What `cmake --install` delivers, read by the programs that it is for.
#include <QDir>
#include <QRegularExpression>

#include "tests/cli/workspace.h"

using namespace seamline;

class InstallTest : public QObject {
  Q_OBJECT

  test::Workspace here_;
  QString build_ = QFileInfo(QFileInfo(test::program()).absolutePath()).absolutePath();

  static QStringList matches(const QString& text, const QString& pattern) {
    QStringList found;
    for (const auto& match :
         QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text))
      found << match.captured(1);
    return found;
  }

  [[nodiscard]] QStringList commands() const {
    return matches(here_.seamline("--help"), "^  ([a-z][a-z-]+) {3}");
  }

  [[nodiscard]] QStringList options_of(const QString& command) const {
    return matches(here_.seamline(command + " --help"), "^  (?:-.,)?(--[a-z-]+)");
  }

  /// What bash offers for the last of `words`, and then the kind of path that it turns to.
  [[nodiscard]] QStringList offers(const QStringList& words) const {
    const QString script =
        R"(source usr/share/bash-completion/completions/seamline; compopt() { COMPREPLY+=("<$2>"); }
           COMP_WORDS=("$0" "$@") COMP_CWORD=$#; _seamline "$0" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
           echo "${COMPREPLY[*]}")";
    const test::Outcome outcome =
        test::run("bash", QStringList{"-c", script, "seamline"} + words, {}, here_.path());
    return QString(outcome.out + outcome.err).simplified().split(' ', Qt::SkipEmptyParts);
  }

 private slots:
  void initTestCase() {
    REQUIRE_PROGRAM("cmake");
    qunsetenv("DESTDIR");
    const test::Outcome outcome = test::run("cmake", {"--install", build_, "--prefix", here_.path("usr")});
    QVERIFY2(outcome.status == 0, outcome.err);
  }

  void the_program_runs() {
    QCOMPARE(here_.tool(here_.path("usr/bin/seamline"), "--version"), here_.seamline("--version"));
  }

  void the_desktop_entry_names_what_is_installed() {
    const QString entry = here_.read("usr/share/applications/seamline.desktop");
    const auto value = [&](const QString& key) { return matches(entry, '^' + key + "=([^ ;\n]+)").value(0); };
    QVERIFY(QFileInfo(here_.path("usr/bin/" + value("Exec"))).isExecutable());
    QVERIFY(here_.read("usr/share/icons/hicolor/scalable/apps/" + value("Icon") + ".svg").contains("<svg"));
    const QString types = here_.read("usr/share/mime/packages/seamline.xml");
    QCOMPARE(matches(types, "<mime-type type=\"(.*)\""), QStringList{value("MimeType")});
    QVERIFY(here_.read("usr/share/doc/seamline/copyright").contains("MIT License"));
  }

  void the_readme_finds_its_pages() {
    const QDir folder(here_.path("usr/share/doc/seamline"));
    const QStringList links = matches(here_.read("usr/share/doc/seamline/README.md"), R"(\]\(([^):#]+)[)#])");
    QVERIFY(links.contains("docs/install.md"));
    for (const QString& link : links) QVERIFY2(folder.exists(link), qPrintable(link));
  }

  void the_manual_and_bash_know_every_option() {
    REQUIRE_PROGRAM("man");
    qputenv("MANWIDTH", "200");
    qputenv("LC_ALL", "C.UTF-8");
    const test::Outcome manual =
        test::run("man", {"--warnings", "-M", here_.path("usr/share/man"), "seamline"});
    QCOMPARE(manual.err, "");
    const QStringList all = commands();
    QVERIFY(all.contains("stitch") && options_of("stitch").contains("--output"));
    QCOMPARE(offers({""}), all + QStringList{"<default>"});
    for (const QString& command : all) {
      QVERIFY2(manual.out.contains(("\nseamline " + command + '\n').toUtf8()), qPrintable(command));
      QStringList listed = options_of(command), offered = offers({command, "--"}).filter("--");
      for (const QString& option : listed) QVERIFY2(manual.out.contains(option.toUtf8()), qPrintable(option));
      listed.sort();
      offered.sort();
      QCOMPARE(offered, listed);
    }
  }

  void bash_completes_values() {
    QCOMPARE(offers({"render", "p.seamline", "--codec", "h"}), QStringList({"h264", "hevc"}));
    QCOMPARE(offers({"render", "--projection", "=", "cu"}), QStringList{"cubemap"});
    QCOMPARE(offers({"convert", "--in-format", "nv1"}).value(0), "nv12");
    QCOMPARE(offers({"render", "-o", ""}), QStringList{"<default>"});
    QCOMPARE(offers({"render", "--size", ""}), QStringList());
    QCOMPARE(offers({"demo", ""}), QStringList{"<dirnames>"});
    QCOMPARE(offers({"--device", "c"}), QStringList({"cpu", "cuda"}));
  }
};

QTEST_GUILESS_MAIN(InstallTest)
#include "install_test.moc"

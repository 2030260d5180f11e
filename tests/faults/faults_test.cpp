// The real program, when its files, its disk or its memory fail it, and on input past docs/limits.md.
#include <QDir>
#include <QProcess>
#include <csignal>

#include "tests/cli/workspace.h"
#include "tests/project/foreign.h"
#include "tests/project/samples.h"
#include "tests/support/patience.h"

using namespace seamline;
namespace fs = std::filesystem;

namespace {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kSanitized = true;  // The sanitizers map terabytes, so no cap on memory can hold.
#else
constexpr bool kSanitized = false;
#endif

QByteArray list_of(const QByteArray& item, int count) {
  return '[' + (item + ',').repeated(count - 1) + item + ']';
}

const QByteArray kCamera =
    R"({"source": 0, "size": {"width": 16, "height": 8}, "lens": {"model": "mei", "focal_pixels": 3})";

QByteArray project_with(const QByteArray& more, const QByteArray& cameras = '[' + kCamera + "}]",
                        const QByteArray& files = R"(["a.mp4"])") {
  return R"({"format": 3, "output": {"size": {"width": 8, "height": 4}}, "sources": [{"files": )" + files +
         R"(}], "cameras": )" + cameras + more + '}';
}

/// The header of a PNG of 16000x8000, which is all that should be read of it.
QByteArray huge_mask() {
  const char* header = "89504e470d0a1a0a 0000000d 49484452 00003e80 00001f40 0800000000 1c37ac9e";
  return "\"data:image/png;base64," + QByteArray::fromHex(header).toBase64() + '"';
}

}  // namespace

class FaultsTest : public QObject {
  Q_OBJECT

  test::Workspace here_;

  [[nodiscard]] fs::path path(const QString& name) const { return here_.path(name).toStdString(); }

  [[nodiscard]] test::Outcome under(const QString& limits, const QString& arguments) const {
    return test::run("prlimit", limits.split(' ') << test::program() << QProcess::splitCommand(arguments), {},
                     here_.path());
  }

  void start(QProcess& process, const QString& arguments) const {
    process.setWorkingDirectory(here_.path());
    process.start(test::program(), QProcess::splitCommand(arguments));
  }

  [[nodiscard]] QStringList hidden_files() const {
    return QDir(here_.path()).entryList({".seamline-*"}, QDir::Files | QDir::Hidden);
  }

 private slots:
  void initTestCase() {
    REQUIRE_PROGRAM("ffmpeg");
    REQUIRE_PROGRAM("prlimit");
    here_.ffmpeg(
        "-f lavfi -i testsrc2=s=256x128:d=8:r=25,noise=alls=20:allf=t -pix_fmt yuv420p -preset ultrafast -g "
        "10 "
        "-movflags +faststart clip.mp4 -frames:v 1 still.png");
    here_.seamline("new clip.mp4 -o p.seamline --template equirect");
    here_.seamline("new still.png -o still.seamline --template dual-fisheye");
  }

  void footage_that_goes_in_mid_render_fails_it_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<bool>("removed");
    QTest::addColumn<QString>("words");
    for (const char* name : {"cut.mp4", "cut.mkv", "cut.ts", "cut.y4m"})
      QTest::newRow(name) << name << false << "has become shorter";
    QTest::newRow("a sequence is cut") << "%03d.jpg" << false << "150.jpg";
    QTest::newRow("a sequence goes") << "%03d.jpg" << true << "150.jpg: it does not exist";
  }
  void footage_that_goes_in_mid_render_fails_it() {
    QFETCH(const QString, name);
    QFETCH(const bool, removed);
    QFETCH(const QString, words);
    const bool sequence = name.contains('%');
    here_.ffmpeg("-i clip.mp4 -movflags +faststart " +
                 QString(sequence || name.endsWith("y4m") ? "" : "-c copy ") + name);
    // The pipe holds the render back, a few frames in, for as long as this thread does not read it.
    QProcess render;
    start(render, "convert " + name + " --device cpu --pixel-format rgb48le -o -");
    QVERIFY(render.waitForReadyRead(test::kPatienceMs));
    const fs::path file = path(sequence ? "150.jpg" : name);
    if (removed) {
      remove(file);
    } else {
      resize_file(file, sequence ? 10 : file_size(file) * 3 / 4);
      // The disk's clock is coarser than the program's.
      last_write_time(file, fs::file_time_type::clock::now());
    }
    QVERIFY(render.waitForFinished(test::kPatienceMs));
    const QByteArray message = render.readAllStandardError();
    QVERIFY2(render.exitCode() == 1 && message.contains(words.toUtf8()), message);
  }

  void a_full_disk_names_the_output_and_leaves_nothing_data() {
    QTest::addColumn<QString>("name");
    const auto row = [](const char* call, const char* name) { QTest::newRow(call) << name; };
    row("export p.seamline -o x.pto --stills", "x-0.png");
    row("export p.seamline -o x.seamline", "x.seamline");
    row("masks still.seamline --panorama-width 128 --device cpu", "still.seamline");
    row("render still.seamline -o x.exr --preset st-maps --device cpu", "x-camera0.exr");
    row("render still.seamline -o x.jpg --preset cube-faces --device cpu", "x-");
    row("depth still.png still.png -o x.pfm --device cpu", "x.pfm");
  }
  void a_full_disk_names_the_output_and_leaves_nothing() {
    QFETCH(const QString, name);
    const QStringList before = here_.listing();
    const QByteArray project = here_.read("still.seamline");
    const test::Outcome outcome = under("--fsize=1000", QTest::currentDataTag());
    QVERIFY2(
        outcome.status == 1 && outcome.err.contains(name.toUtf8()) && outcome.err.contains("larger than"),
        outcome.err);
    QCOMPARE(here_.listing(), before);
    QCOMPARE(here_.read("still.seamline"), project);
  }

  void a_playlist_that_cannot_be_written_fails_the_show() {
    const test::Outcome outcome =
        under("--fsize=1000", "live still.seamline --duration 0.5 --device cpu -o show.m3u8");
    QVERIFY2(outcome.status == 1 && outcome.err.contains("show.m3u8: the file is larger"), outcome.err);
  }

  void what_a_killed_export_leaves_goes_with_the_next() {
    const QString endless =
        "render still.seamline --frames 0:999999 --size 32x16 --device cpu --overwrite -o ";
    const QString next = "export p.seamline -o next.seamline --overwrite";
    here_.write("earlier.y4m", "earlier");
    QProcess render;
    start(render, endless + "earlier.y4m");
    VERIFY_SOON(!hidden_files().empty() && QFileInfo(here_.path(hidden_files().value(0))).size() > 0);
    kill(static_cast<pid_t>(render.processId()), SIGSTOP);
    // Another machine's, which may be at work or long dead, and a file of the user's.
    const QString recent = ".seamline-000000010000000100000001.mp4",
                  old = ".seamline-000000020000000100000001.mp4", users = ".seamline-notes.txt";
    for (const QString& name : {recent, old, users}) here_.write(name, "");
    for (const QString& name : {old, users})
      last_write_time(path(name), fs::file_time_type::clock::now() - std::chrono::days(8));
    here_.seamline(next);
    QCOMPARE(hidden_files().size(), 3);

    render.kill();
    QVERIFY(render.waitForFinished(test::kPatienceMs));
    QCOMPARE(here_.read("earlier.y4m"), "earlier");
    QCOMPARE(hidden_files().size(), 3);
    here_.seamline(next);
    QCOMPARE(hidden_files(), QStringList({recent, users}));
  }

  void too_little_memory_is_an_error() {
    if (kSanitized) QSKIP("memory cannot be capped under a sanitizer");
    const QStringList before = here_.listing();
    const test::Outcome outcome =
        under("--data=1000000000",
              "render still.seamline --size 32768x16384 --pixel-format rgba --device cpu -o x.raw");
    QVERIFY2(outcome.status == 1 && outcome.err.contains("memory"), outcome.err);
    QCOMPARE(here_.listing(), before);
  }

  void past_a_limit_is_refused_in_little_memory_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<QByteArray>("text");
    const auto row = [](const char* words, const char* name, const QByteArray& text) {
      QTest::newRow(words) << name << text;
    };
    const auto sample = [](const std::string& text, const char* from, const QByteArray& to) {
      return QByteArray::fromStdString(test::with(text, from, to.toStdString()));
    };
    const auto numbered = [](const QString& pattern, int count) {
      QByteArray text;
      for (int i = 0; i < count; ++i) text += pattern.arg(i).toUtf8();
      return text;
    };
    row("over 32000000 values", "big.seamline", list_of("0", 32'000'000));
    row("over 1000000 objects", "big.seamline", list_of("{}", 1'000'001));
    row("over 1000 keys in one place", "big.seamline", '{' + numbered("\"%1\": 0,", 1001));
    row("cameras has 3000000 items", "big.seamline", project_with("", list_of("0", 3'000'000)));
    row("the number of cameras is 65", "big.seamline", project_with("", list_of(kCamera + '}', 65)));
    row("paths are over 16 MiB", "big.seamline",
        project_with("", "[]", list_of('"' + QByteArray(4000, 'a') + '"', 4200)));
    row("over 32 gigapixels", "big.seamline",
        project_with(R"(, "seams": {"keys": )" + list_of("{\"masks\": [" + huge_mask() + "]}", 251) + '}'));
    row("over 4000000 values", "big.ptv", list_of("0", 4'000'000));
    row("over 10000 keys in one place", "big.json", '{' + numbered("\"%1\": 0,", 10'000) + "\"a\": 0}");
    row("over 100000 numbers in a list", "big.pto",
        sample(test::samples::kHugin, "1 2", QByteArray("1 ").repeated(100'001)));
    QByteArray laughs = "a0: &a0 [0, 0]\n";
    for (int i = 1; i < 30; ++i) laughs += QString("a%1: &a%1 [*a%2, *a%2]\n").arg(i).arg(i - 1).toUtf8();
    row("its aliases make it too large", "big.yaml", laughs);
  }
  void past_a_limit_is_refused_in_little_memory() {
    QFETCH(const QString, name);
    QFETCH(const QByteArray, text);
    here_.write(name, text);
    const test::Outcome outcome = under(kSanitized ? "--" : "--data=1000000000", "info " + name);
    QVERIFY2(outcome.status == 1 && outcome.err.contains(QTest::currentDataTag()), outcome.err);
  }

  void a_project_that_would_not_open_is_not_saved() {
    Project project = open_project(path("p.seamline")).project;
    const Raster mask({4000, 2000}, std::vector<std::uint8_t>(8'000'000));
    for (int i = 0; i <= 4000; ++i) project.seams.keys.push_back({.time = i, .masks = {mask}});
    VERIFY_REFUSED("over 32 gigapixels", save_project(project, path("x.seamline")));
  }
};

QTEST_GUILESS_MAIN(FaultsTest)
#include "faults_test.moc"

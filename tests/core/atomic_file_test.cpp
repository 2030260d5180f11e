#include "compute/core/atomic_file.h"

#include <sys/resource.h>
#include <unistd.h>

#include <QScopeGuard>
#include <csignal>

#include "tests/support/scratch.h"

using namespace seamline;
using test::contents_of;
using test::Scratch;
namespace fs = std::filesystem;

namespace {

void save(const fs::path& path, std::string_view bytes, Overwrite overwrite = Overwrite::allow) {
  AtomicFile file(path, overwrite);
  file.write(bytes);
  file.commit();
}

}  // namespace

class AtomicFileTest : public QObject {
  Q_OBJECT

 private slots:
  void appears_only_once_committed() {
    const Scratch scratch;
    AtomicFile file(scratch / "out.mp4", Overwrite::refuse);
    QCOMPARE(file.temporary().parent_path(), scratch.path());
    QCOMPARE(file.temporary().extension(), ".mp4");
    std::ofstream(file.temporary()) << "written by a library";
    file.close();
    QVERIFY(!exists(file.target()));
    AtomicFile(std::move(file)).commit();
    QCOMPARE(contents_of(scratch / "out.mp4"), "written by a library");
    QCOMPARE(scratch.file_count(), 1);
  }

  void leaves_the_earlier_file_when_abandoned() {
    const Scratch scratch;
    AtomicFile(scratch.write("out", "earlier"), Overwrite::allow).write("later");
    QCOMPARE(contents_of(scratch / "out"), "earlier");
    QCOMPARE(scratch.file_count(), 1);
  }

  void refuses_a_file_that_exists_or_appears_meanwhile() {
    const Scratch scratch;
    {
      AtomicFile file(scratch / "out", Overwrite::refuse);
      scratch.write("out", "theirs");
      VERIFY_REFUSED("already exists", file.commit());
    }
    VERIFY_REFUSED("already exists", AtomicFile(scratch / "out", Overwrite::refuse));
    QCOMPARE(contents_of(scratch / "out"), "theirs");
    QCOMPARE(scratch.file_count(), 1);
  }

  void names_what_is_wrong_with_the_place() {
    const Scratch scratch;
    VERIFY_REFUSED("/missing does not exist", save(scratch / "missing/out", ""));
    VERIFY_REFUSED("/file does not exist", save(scratch.write("file", "") / "out", ""));
    VERIFY_REFUSED("is a folder", save(scratch.path(), ""));
    VERIFY_REFUSED("no name", save("", ""));
    fs::create_symlink("loop", scratch / "loop");
    VERIFY_REFUSED("symbolic links", save(scratch / "loop", ""));
  }

  void refuses_read_only_places() {
    const Scratch scratch;
    create_directory(scratch / "folder");
    fs::permissions(scratch.path(), fs::perms::all);
    fs::permissions(scratch / "folder", fs::perms(0555));
    const fs::path locked = scratch.write("locked", "kept");
    fs::permissions(locked, fs::perms(0444));
    // Permissions do not bind root.
    const uid_t user = geteuid();
    constexpr uid_t kNobody = 65534;
    if (user == 0 && seteuid(kNobody) != 0) QSKIP("root cannot become another user here");
    const auto restore = qScopeGuard([&] { QCOMPARE(seteuid(user), 0); });
    VERIFY_REFUSED("read-only", save(scratch / "folder/out", ""));
    VERIFY_REFUSED("read-only", save(locked, ""));
    QCOMPARE(contents_of(locked), "kept");
  }

  void a_failed_write_loses_nothing() {
    const Scratch scratch;
    const fs::path target = scratch.write("out", "earlier");
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{1000, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const std::string refusal = test::refusal_of([&] { save(target, std::string(2000, 'x')); });
    setrlimit(RLIMIT_FSIZE, &usual);
    QVERIFY2(refusal.find("larger than") != std::string::npos, refusal.c_str());
    QCOMPARE(contents_of(target), "earlier");
    QCOMPARE(scratch.file_count(), 1);
  }

  void writes_to_a_device_without_replacing_it() {
    save("/dev/null", "bytes", Overwrite::refuse);
    QVERIFY(fs::is_character_file("/dev/null"));
    VERIFY_REFUSED("the disk is full", save("/dev/full", "bytes"));
  }

  void writes_through_links_and_keeps_permissions() {
    const Scratch scratch;
    const fs::path real = scratch.write("folder/real", "earlier");
    fs::permissions(real, fs::perms(0660));
    fs::create_symlink("folder/real", scratch / "link");
    save(scratch / "link", "later");
    QVERIFY(is_symlink(scratch / "link"));
    QCOMPARE(contents_of(real), "later");
    QCOMPARE(status(real).permissions(), fs::perms(0660));

    fs::create_symlink("folder/new", scratch / "dangling");
    save(scratch / "dangling", "first", Overwrite::refuse);
    QCOMPARE(contents_of(scratch / "folder/new"), "first");
  }

  void takes_the_longest_name() {
    const Scratch scratch;
    const fs::path target = scratch / ("a." + std::string(253, 'x'));
    save(target, "bytes");
    QCOMPARE(contents_of(target), "bytes");
  }
};

QTEST_APPLESS_MAIN(AtomicFileTest)
#include "atomic_file_test.moc"

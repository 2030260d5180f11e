// The fuzz targets on seeded damage, and on what scripts/fuzz has found.
#include <QTest>

#include "compute/core/address.h"
#include "tests/fuzz/mutation.h"
#include "tests/fuzz/targets.h"
#include "tests/support/tools.h"

using namespace seamline::fuzz;

class FuzzTest : public QObject {
  Q_OBJECT

  bool accepts(const Target& target, const std::string& bytes) {
    try {
      return target.run(bytes);
    } catch (const std::exception& error) {
      const QByteArray shown = QByteArray::fromStdString(bytes).toPercentEncoding(" \"{}[]:,=/");
      QTest::qFail(error.what() + (": " + shown), __FILE__, __LINE__);
      return false;
    }
  }

 private slots:
  void damage_is_survived_data() {
    QTest::addColumn<QString>("name");
    for (const Target& target : targets()) QTest::newRow(target.name) << target.name;
  }
  void damage_is_survived() {
    REQUIRE_PROGRAM("ffmpeg");
    constexpr int kRounds = 300;
    const Target& target = target_named(QTest::currentDataTag());
    std::mt19937 random(3);
    int accepted = 0, refused = 0;
    for (const std::string& seed : target.seeds()) {
      QVERIFY2(accepts(target, seed), seed.c_str());
      for (int round = 0; round < kRounds && !QTest::currentTestFailed(); ++round) {
        std::string bytes = seed;
        for (auto count = 1 + random() % 3; count > 0; --count) mutate(bytes, random);
        ++(accepts(target, bytes) ? accepted : refused);
      }
    }
    // Or the damage never gets past the syntax, or never matters.
    QVERIFY2(accepted > 0 && refused > 0,
             qPrintable(QString("%1 accepted, %2 refused").arg(accepted).arg(refused)));
  }

  void finds_stay_fixed_data() {
    QTest::addColumn<QByteArray>("bytes");
    QTest::addColumn<bool>("accepted");
    const auto row = [](const char* target_and_cause, const char* bytes, bool accepted) {
      QTest::newRow(target_and_cause) << QByteArray(bytes) << accepted;
    };
    row("slices, an empty packet", "", false);
    row("value, a fraction too large to be read as the whole number that it is", "31000000999999999/0001",
        false);
    row("value, a whole number whose microseconds no double holds", "999999999999/1", true);
    row("address, a password that starts with a slash", "rtsp://admin:/word@cam:/main", true);
    row("address, a colon without a port", "rtsp://admin:12/word@cam:/main", true);
  }
  void finds_stay_fixed() {
    QFETCH(const QByteArray, bytes);
    QFETCH(const bool, accepted);
    const std::string_view tag = QTest::currentDataTag();
    QCOMPARE(accepts(target_named(tag.substr(0, tag.find(','))), bytes.toStdString()), accepted);
  }

  void a_password_that_starts_with_a_slash_is_hidden() {
    QCOMPARE(seamline::public_address("rtsp://admin:/word@cam/main"), "rtsp://cam/main");
  }
};

QTEST_APPLESS_MAIN(FuzzTest)
#include "fuzz_test.moc"

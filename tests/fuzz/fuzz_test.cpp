// The fuzz targets on seeded damage, and on what scripts/fuzz has found.
#include <QTest>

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
};

QTEST_APPLESS_MAIN(FuzzTest)
#include "fuzz_test.moc"

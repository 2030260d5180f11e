// How long a test waits before it calls something a hang. Only a failure takes that long.
#pragma once

#include <QTest>

namespace seamline::test {

inline constexpr int kPatienceMs = 200'000;

}  // namespace seamline::test

/// In place of Qt's QTRY macros, whose five seconds are too few on a busy machine.
#define VERIFY_SOON(...) QTRY_VERIFY_WITH_TIMEOUT((__VA_ARGS__), seamline::test::kPatienceMs)
#define COMPARE_SOON(actual, expected) \
  QTRY_COMPARE_WITH_TIMEOUT(actual, expected, seamline::test::kPatienceMs)

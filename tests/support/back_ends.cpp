#include "tests/support/back_ends.h"

// clang-format off
#include "core/simd_targets.h"
#include <hwy/targets.h>
// clang-format on

#include <QTest>
#include <map>

namespace farfield::test {

QStringList backEnds() {
    static const bool hasBetterThanAvx2 = (hwy::SupportedTargets() & HWY_AVX3) != 0;
    return hasBetterThanAvx2 ? QStringList{"cpu", "avx2", "no vectors", "opencl"}
                             : QStringList{"cpu", "no vectors", "opencl"};
}

void addBackEndRows() {
    QTest::addColumn<QString>("device");
    for (const QString& backEnd : backEnds()) QTest::newRow(qPrintable(backEnd)) << backEnd;
}

ComputeContext& contextFor(const QString& backEnd) {
    // Never destroyed: drivers may already be unloaded when static destructors run.
    static auto& contexts = *new std::map<QString, ComputeContext>;
    const ComputeContext::Listener listener{{}, [](const QString& notice) { qFatal("%s", qPrintable(notice)); }};
    const std::int64_t onlyTargets = backEnd == "avx2" ? HWY_AVX2 : backEnd == "no vectors" ? HWY_STATIC_TARGET : 0;
    hwy::SetSupportedTargetsForTest(onlyTargets);
    return contexts.try_emplace(backEnd, onlyTargets == 0 ? backEnd : "cpu", listener).first->second;
}

}  // namespace farfield::test

#include "tests/support/back_ends.h"

#include <hwy/targets.h>

#include <QTest>
#include <map>

namespace farfield::test {

QStringList backEnds() {
    return {"cpu", "no vectors", "opencl"};
}

void addBackEndRows() {
    QTest::addColumn<QString>("device");
    for (const QString& backEnd : backEnds()) QTest::newRow(qPrintable(backEnd)) << backEnd;
}

ComputeContext& contextFor(const QString& backEnd) {
    // Never destroyed: drivers may already be unloaded when static destructors run.
    static auto& contexts = *new std::map<QString, ComputeContext>;
    const ComputeContext::Listener listener{{}, [](const QString& notice) { qFatal("%s", qPrintable(notice)); }};
    const bool hasVectors = backEnd != "no vectors";
    hwy::SetSupportedTargetsForTest(hasVectors ? 0 : HWY_STATIC_TARGET);
    return contexts.try_emplace(backEnd, hasVectors ? backEnd : "cpu", listener).first->second;
}

}  // namespace farfield::test

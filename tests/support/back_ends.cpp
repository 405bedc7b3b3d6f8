#include "tests/support/back_ends.h"

#include <QTest>
#include <map>

namespace farfield::test {

QStringList backEnds() {
    return {"cpu", "opencl"};
}

void addBackEndRows() {
    QTest::addColumn<QString>("device");
    for (const QString& backEnd : backEnds()) QTest::newRow(qPrintable(backEnd)) << backEnd;
}

ComputeContext& contextFor(const QString& backEnd) {
    // Never destroyed: drivers may already be unloaded when static destructors run.
    static auto& contexts = *new std::map<QString, ComputeContext>;
    const ComputeContext::Listener listener{{}, [](const QString& notice) { qFatal("%s", qPrintable(notice)); }};
    return contexts.try_emplace(backEnd, backEnd, listener).first->second;
}

}  // namespace farfield::test

#include <QDir>
#include <QTest>

#include "tests/fuzz/parsers.h"

using namespace farfield;

/// Replays the fuzzer's first inputs and all that it has found. A name says whether the file is good or bad.
class TestParsers : public QObject {
    Q_OBJECT

private slots:
    void acceptsTheGoodAndRefusesTheBad_data() {
        QTest::addColumn<QString>("parser");
        QTest::addColumn<QString>("path");
        for (const auto& [name, parser] : test::parsers()) {
            const QFileInfoList files =
                QDir(FARFIELD_SOURCE_DIR "/tests/fuzz/corpus/" + name).entryInfoList(QDir::Files);
            QVERIFY2(!files.isEmpty(), qPrintable(name));
            for (const QFileInfo& file : files)
                QTest::newRow(qPrintable(name + '/' + file.fileName())) << name << file.filePath();
        }
    }

    void acceptsTheGoodAndRefusesTheBad() {
        QFETCH(QString, parser);
        QFETCH(QString, path);
        QFile file(path);
        QVERIFY(file.open(QIODevice::ReadOnly));
        QCOMPARE(test::parsers().at(parser)(file.readAll(), true), QFileInfo(path).fileName().startsWith("good"));
    }
};

QTEST_GUILESS_MAIN(TestParsers)
#include "tst_parsers.moc"

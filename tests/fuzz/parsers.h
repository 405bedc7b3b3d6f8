#pragma once

#include <QByteArray>
#include <QString>
#include <map>

namespace farfield::test {

/// Reads any bytes as one kind of file, and returns whether they were accepted. With `andUse`, the result is also
/// shown, saved and read again. Anything but a clean refusal is a fault, and ends in an exception or a crash.
using Parser = bool (*)(const QByteArray& bytes, bool andUse);

/// By the name of their folder in tests/fuzz/corpus.
const std::map<QString, Parser>& parsers();

}  // namespace farfield::test

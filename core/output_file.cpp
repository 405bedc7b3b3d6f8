#include "core/output_file.h"

#include <QSaveFile>

#include "core/error.h"

namespace farfield {
namespace {

QString cannotWrite(const QSaveFile& file) {
    return QString("cannot write %1: %2").arg(file.fileName(), file.errorString());
}

void openForWriting(QSaveFile& file) {
    if (!file.open(QIODevice::WriteOnly)) throw InputError(cannotWrite(file));
}

}  // namespace

void writeWholeFile(const QString& path, const std::function<void(QIODevice&)>& write) {
    QSaveFile file(path);
    openForWriting(file);
    write(file);
    // commit() ignores a failure to flush the last bytes.
    if (!file.flush() || !file.commit()) throw Error(cannotWrite(file));
}

void requireWritable(const QString& path) {
    QSaveFile file(path);
    openForWriting(file);
}

}  // namespace farfield

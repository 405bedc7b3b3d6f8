#include "core/output_file.h"

#include <unistd.h>

#include <QSaveFile>
#include <cerrno>

#include "core/error.h"

namespace farfield {
namespace {

/// QSaveFile alone takes a write that fills the disk half way through for a success, and ignores a failure to sync,
/// which is when a network disk says that it is full.
class WholeFile : public QSaveFile {
public:
    explicit WholeFile(const QString& path) : QSaveFile(path) {
        if (!QSaveFile::open(WriteOnly | Unbuffered)) throw InputError(cannotWrite(errorString()));
    }

    void publish() {
        if (fsync(handle()) != 0 && errno != EINVAL) throw Error(cannotWrite(qt_error_string()));
        if (!commit()) throw Error(cannotWrite(errorString()));
    }

protected:
    qint64 writeData(const char* bytes, qint64 count) override {
        for (qint64 written = 0; written < count;) {
            const qint64 more = QSaveFile::writeData(bytes + written, count - written);
            if (more <= 0) throw Error(cannotWrite(errorString()));
            written += more;
        }
        return count;
    }

private:
    QString cannotWrite(const QString& cause) const {
        return QString("cannot write %1: %2").arg(QSaveFile::fileName(), cause);
    }
};

}  // namespace

void writeWholeFile(const QString& path, const std::function<void(QIODevice&)>& write) {
    WholeFile file(path);
    write(file);
    file.publish();
}

void requireWritable(const QString& path) {
    const WholeFile unpublished(path);
}

}  // namespace farfield

#include "core/numbered_files.h"

#include <QFileInfo>

#include "core/input_file.h"

namespace farfield {

QString numberedPath(const QString& path, int number) {
    return QString(path).insert(path.lastIndexOf('.'), QString::asprintf("-%06d", number));
}

bool isWrittenAlready(const QString& path, const QString& comment) {
    if (!QFileInfo::exists(path)) return false;
    if (readTextOrPictureComment(path) == comment) return true;
    throw InputError(path + " belongs to another video; remove those files, or choose another name");
}

}  // namespace farfield

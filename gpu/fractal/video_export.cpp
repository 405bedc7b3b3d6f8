#include "gpu/fractal/video_export.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QDir>
#include <QLockFile>
#include <QScopeGuard>
#include <QUuid>
#include <cmath>
#include <filesystem>

#include "core/error.h"
#include "core/fractal/zoom_path.h"
#include "core/output_file.h"
#include "core/video_encoder.h"
#include "gpu/fractal/picture_renderer.h"

namespace farfield {
namespace {

/// The finished parts of one video. Their names hold a hash of its settings, so no other video's part is taken.
class PartFolder {
public:
    explicit PartFolder(const VideoExport& job) : m_videoPath(job.path), m_folder(job.path + ".parts") {
        const QString settings = QString("%1 %2 %3\n")
                                     .arg(job.seconds, 0, 'g', 17)
                                     .arg(job.framesPerSecond)
                                     .arg(QCoreApplication::applicationVersion()) +
                                 job.scene.toToml();
        m_stem = QCryptographicHash::hash(settings.toUtf8(), QCryptographicHash::Sha256).toHex().first(12);
    }

    /// Leaves no empty folder behind.
    ~PartFolder() { QDir().rmdir(m_folder.path()); }

    bool has(int part) const { return m_folder.exists(nameOf(part)); }
    void publish(int part, const JobControl& control, const std::function<void(const QString&)>& write) const {
        publishAs(m_folder.filePath(nameOf(part)), control, write);
    }

    /// Returns the number of parts that are missing, in which case it does nothing.
    int join(int partCount, const JobControl& control) const {
        QLockFile lock(m_videoPath + ".lock");
        lock.setStaleLockTime(0);
        while (!lock.tryLock(50)) {
            if (lock.error() != QLockFile::LockFailedError) throw Error("cannot write beside " + m_videoPath);
            control.throwIfStopped();
        }
        QString list;
        int missing = 0;
        for (int part = 0; part < partCount; ++part) {
            missing += !has(part);
            list += "file " + nameOf(part) + '\n';
        }
        // With none left, another shard has just joined them.
        if (missing > 0) return missing == partCount && QFile::exists(m_videoPath) ? 0 : missing;

        control.report("Joining", -1);
        const QString listPath = m_folder.filePath(m_stem + ".txt");
        writeWholeFile(listPath, [&](QIODevice& file) { file.write(list.toUtf8()); });
        publishAs(m_videoPath, control, [&](const QString& path) { joinVideos(listPath, path, control); });
        for (const QString& name : m_folder.entryList({m_stem + '*'}, QDir::Files))
            QFile::remove(m_folder.filePath(name));
        return 0;
    }

private:
    QString nameOf(int part) const { return QString("%1-%2.mp4").arg(m_stem).arg(part, 5, 10, QChar('0')); }

    void publishAs(const QString& path, const JobControl& control,
                   const std::function<void(const QString&)>& write) const {
        if (!m_folder.mkpath(".")) throw InputError("cannot create the folder " + m_folder.path());
        const QString draft = m_folder.filePath(m_stem + '-' + QUuid::createUuid().toString(QUuid::Id128) + ".tmp");
        const auto removeDraft = qScopeGuard([&] { QFile::remove(draft); });
        // A job that is held up in a driver may not get to unwind before the process ends.
        const std::stop_callback removeAtOnce(control.stop, [draft, folder = m_folder.path()] {
            QFile::remove(draft);
            QDir().rmdir(folder);
        });
        write(draft);
        control.throwIfStopped();
        std::error_code error;
        std::filesystem::rename(QFile(draft).filesystemFileName(), QFile(path).filesystemFileName(), error);
        if (error) throw Error(QString("cannot write %1: %2").arg(path, QString::fromStdString(error.message())));
    }

    QString m_videoPath;
    QDir m_folder;
    QString m_stem;
};

/// The first key of each part, and then the number of keys. Two parts share a key, so each has several.
std::vector<int> partBoundaries(const ZoomPath& path, int framesPerSecond) {
    constexpr int kLeastSeconds = 2;
    constexpr int kLeastKeys = 4;
    std::vector<int> boundaries = {0};
    for (int key = 1; key + 1 < path.keyCount(); ++key) {
        const int frames = path.frameOfKey(key) - path.frameOfKey(boundaries.back());
        if (frames >= kLeastSeconds * framesPerSecond && key - boundaries.back() >= kLeastKeys)
            boundaries.push_back(key);
    }
    boundaries.push_back(path.keyCount());
    return boundaries;
}

class Keyframes {
public:
    Keyframes(ComputeContext& context, Scene scene, const ZoomPath& path, const JobControl& control)
        : m_renderer(context), m_scene(std::move(scene)), m_path(path), m_control(control) {}

    /// Keys are asked for in order, so only the latest is kept.
    QImage picture(int key) {
        if (key == m_key) return m_picture;
        // The last frame's limit and reference orbit serve all frames, whichever part a run starts with.
        if (m_key < 0) m_scene.limit = m_renderer.limitFor(m_scene, m_control);
        Scene scene = m_scene;
        scene.view = m_path.viewAt(m_path.frameOfKey(key));
        scene.size = m_path.sizeOfKey(key);
        // Over the frames that shrink it, a key that is g times as high gives each of their pixels about g of its own.
        scene.samples =
            std::max(int(std::lround(double(m_scene.samples) * m_scene.size.height() / scene.size.height())), 1);
        m_picture = m_renderer.image(scene, {m_control.stop, {}});
        m_key = key;
        return m_picture;
    }

    const RenderResult& totals() const { return m_renderer.totals(); }

private:
    PictureRenderer m_renderer;
    Scene m_scene;
    const ZoomPath& m_path;
    const JobControl& m_control;
    int m_key = -1;
    QImage m_picture;
};

void validate(const VideoExport& job) {
    if (job.scene.size != nearestVideoSize(job.scene.size)) {
        throw InputError(QString("a video's width and height must be even, and at most %1").arg(kMostVideoSide));
    }
    requireWritable(job.path);
    requireFfmpeg();
}

}  // namespace

QSize nearestVideoSize(QSize size) {
    size.scale(size.boundedTo({kMostVideoSide, kMostVideoSide}), Qt::KeepAspectRatio);
    return QSize(size.width() & ~1, size.height() & ~1).expandedTo({2, 2});
}

VideoReport exportVideo(ComputeContext& context, const VideoExport& job, const JobControl& control) {
    validate(job);
    const int frameCount = std::max(int(std::lround(job.seconds * job.framesPerSecond)), 1);
    const ZoomPath path(job.scene.view, job.scene.size, frameCount, job.framesPerSecond);
    const std::vector<int> boundaries = partBoundaries(path, job.framesPerSecond);
    const int partCount = int(boundaries.size()) - 1;
    const PartFolder parts(job);
    Keyframes keyframes(context, job.scene, path, control);

    for (int part = job.shard; part < partCount; part += job.shardCount) {
        if (parts.has(part)) continue;
        parts.publish(part, control, [&](const QString& file) {
            VideoEncoder encoder(file, job.scene.size, job.framesPerSecond, control);
            for (int key = boundaries[part]; key < boundaries[part + 1]; ++key) {
                const int first = path.frameOfKey(key);
                const int end = path.frameOfKey(key + 1);
                const QImage picture = keyframes.picture(key);
                const QImage next = end - first > 1 ? keyframes.picture(key + 1) : QImage();
                for (int frame = first; frame < end; ++frame) {
                    control.report("Rendering frames", double(frame) / frameCount);
                    encoder.append(path.compose(frame, key, picture, next));
                }
            }
            encoder.finish();
        });
    }
    return {keyframes.totals(), frameCount, path.keyCount(), parts.join(partCount, control)};
}

}  // namespace farfield

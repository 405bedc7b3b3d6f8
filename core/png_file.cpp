#include "core/png_file.h"

#include <png.h>
#include <zlib.h>

#include <QIODevice>
#include <QImage>
#include <QtEndian>
#include <algorithm>

#include "core/error.h"
#include "core/input_file.h"
#include "core/output_file.h"

namespace farfield {
namespace {

constexpr char kCommentKey[] = "Comment";

[[noreturn]] void fail(png_structp /*png*/, png_const_charp message) {
    throw Error(QString("cannot write the PNG: %1").arg(message));
}

void writeBytes(png_structp png, png_bytep bytes, std::size_t count) {
    auto* file = static_cast<QIODevice*>(png_get_io_ptr(png));
    if (file->write(reinterpret_cast<const char*>(bytes), qint64(count)) < 0)
        fail(png, qUtf8Printable(file->errorString()));
}

QByteArray inflated(const QByteArray& packed) {
    QByteArray text(kMostTextFileBytes, Qt::Uninitialized);
    uLongf size = text.size();
    if (uncompress(reinterpret_cast<Bytef*>(text.data()), &size, reinterpret_cast<const Bytef*>(packed.constData()),
                   packed.size()) != Z_OK) {
        throw InputError("the picture's comment is damaged or too large");
    }
    return text.first(qsizetype(size));
}

/// `body` follows the keyword and its terminator.
QByteArray chunkText(const QByteArray& type, const QByteArray& body) {
    if (type == "tEXt") return body;
    if (type == "zTXt") return inflated(body.mid(1));
    const qsizetype languageEnd = body.indexOf('\0', 2);
    const QByteArray text = body.mid(body.indexOf('\0', languageEnd + 1) + 1);
    return body.startsWith('\0') ? text : inflated(text);
}

}  // namespace

PngWriter::Handles::~Handles() {
    png_destroy_write_struct(&png, &info);
}

PngWriter::PngWriter(QIODevice& file, QSize size, const QString& comment, int dotsPerMeter) {
    auto& [png, info] = m_handles;
    png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
    info = png_create_info_struct(png);
    if (!info) throw std::bad_alloc();
    png_set_write_fn(png, &file, writeBytes, [](png_structp) {});
    png_set_IHDR(png, info, size.width(), size.height(), 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    if (dotsPerMeter > 0) png_set_pHYs(png, info, dotsPerMeter, dotsPerMeter, PNG_RESOLUTION_METER);
    // Several times faster than libpng's defaults, for files of much the same size.
    png_set_filter(png, 0, PNG_FILTER_SUB);
    png_set_compression_strategy(png, Z_RLE);
    png_set_compression_buffer_size(png, 1 << 18);

    QByteArray key(kCommentKey);
    QByteArray text = comment.toUtf8();
    png_text entry{};
    entry.compression = text.size() == comment.size() ? PNG_TEXT_COMPRESSION_NONE : PNG_ITXT_COMPRESSION_NONE;
    entry.key = key.data();
    entry.text = text.data();
    if (!text.isEmpty()) png_set_text(png, info, &entry, 1);
    png_write_info(png, info);
}

void PngWriter::append(const QImage& band) {
    const QImage rgb = band.convertToFormat(QImage::Format_RGB888);
    for (int y = 0; y < rgb.height(); ++y) png_write_row(m_handles.png, rgb.constScanLine(y));
}

void PngWriter::finish() {
    png_write_end(m_handles.png, nullptr);
}

void writePng(const QString& path, const QImage& image, const QString& comment) {
    writeWholeFile(path, [&](QIODevice& file) {
        PngWriter writer(file, image.size(), comment, image.dotsPerMeterX());
        writer.append(image);
        writer.finish();
    });
}

// libpng and Qt reach a comment after the pixels only by decoding those, which a poster makes slow.
QString readPngComment(QIODevice& file) {
    constexpr qint64 kSignatureBytes = 8;
    constexpr qint64 kChecksumBytes = 4;
    const QByteArray key(kCommentKey, sizeof kCommentKey);
    file.skip(kSignatureBytes);
    for (QByteArray head = file.read(8); head.size() == 8; head = file.read(8)) {
        const qint64 length = qFromBigEndian<quint32>(head.constData());
        const QByteArray type = head.last(4);
        const bool isText = type == "tEXt" || type == "zTXt" || type == "iTXt";
        if (isText && file.peek(key.size()).toLower() == key.toLower()) {
            if (length > kMostTextFileBytes) throw InputError("the picture's comment is too large");
            return QString::fromUtf8(chunkText(type, file.read(length).mid(key.size())));
        }
        file.skip(length + kChecksumBytes);
    }
    return {};
}

}  // namespace farfield

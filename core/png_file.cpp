#include "core/png_file.h"

#define ZLIB_CONST
#include <zlib.h>

#include <QIODevice>
#include <QImage>
#include <QScopeGuard>
#include <QtEndian>
#include <algorithm>
#include <span>

#include "core/error.h"
#include "core/input_file.h"
#include "core/output_file.h"
#include "core/parallel.h"

namespace farfield {
namespace {

constexpr char kCommentKey[] = "Comment";
constexpr char kContinuationKey[] = "Comment continued";
/// libpng refuses a picture with a chunk of over 8 million bytes, and a character takes up to three.
constexpr qsizetype kCommentChunkCharacters = 2'500'000;
constexpr char kSignature[] = "\x89PNG\r\n\x1A\n";
constexpr std::size_t kPieceBytes = 1 << 18;

QByteArray bigEndian(std::uint32_t value) {
    QByteArray bytes(4, 0);
    qToBigEndian(value, bytes.data());
    return bytes;
}

const Bytef* bytesOf(const QByteArray& array) {
    return reinterpret_cast<const Bytef*>(array.constData());
}

QByteArray chunk(const char* type, const QByteArray& data) {
    const QByteArray body = type + data;
    return bigEndian(data.size()) + body + bigEndian(crc32_z(0, bytesOf(body), body.size()));
}

/// Each row as the difference of each pixel from the one on its left.
template <class Pixel, int... kShifts>
QByteArray filtered(const QImage& image, int firstRow, int rowCount) {
    constexpr char kSubFilter = 1;
    const int width = image.width();
    QByteArray rows(rowCount * (qsizetype(sizeof...(kShifts)) * width + 1), Qt::Uninitialized);
    char* out = rows.data();
    for (int y = firstRow; y < firstRow + rowCount; ++y) {
        *out++ = kSubFilter;
        const auto* line = reinterpret_cast<const Pixel*>(image.constScanLine(y));
        for (Pixel left = 0; const Pixel pixel : std::span(line, width)) {
            ((*out++ = char((pixel >> kShifts) - (left >> kShifts))), ...);
            left = pixel;
        }
    }
    return rows;
}

/// Ends on a byte, so that pieces can follow each other in one stream.
QByteArray deflatedPiece(const QByteArray& plain) {
    z_stream stream{};
    // Several times faster than the default strategy, for files of much the same size.
    if (deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) != Z_OK) throw std::bad_alloc();
    const auto end = qScopeGuard([&] { deflateEnd(&stream); });
    QByteArray packed(qsizetype(deflateBound(&stream, plain.size())) + 16, Qt::Uninitialized);
    stream.next_in = bytesOf(plain);
    stream.avail_in = plain.size();
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = packed.size();
    deflate(&stream, Z_SYNC_FLUSH);
    packed.chop(stream.avail_out);
    return packed;
}

QByteArray inflated(const QByteArray& packed) {
    QByteArray text(kMostTextFileBytes, Qt::Uninitialized);
    uLongf size = text.size();
    if (uncompress(reinterpret_cast<Bytef*>(text.data()), &size, bytesOf(packed), packed.size()) != Z_OK) {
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

PngWriter::PngWriter(QIODevice& file, QSize size, const QString& comment, int dotsPerMeter, bool isDeep)
    : m_file(file), m_isDeep(isDeep) {
    const QByteArray rgb = QByteArray::fromHex(isDeep ? "1002000000" : "0802000000");
    file.write(kSignature + chunk("IHDR", bigEndian(size.width()) + bigEndian(size.height()) + rgb));
    file.write(chunk("sRGB", QByteArray(1, 0)));
    if (dotsPerMeter > 0) file.write(chunk("pHYs", bigEndian(dotsPerMeter) + bigEndian(dotsPerMeter) + '\1'));
    for (QStringView rest = comment; !rest.isEmpty();) {
        qsizetype length = std::min(rest.size(), kCommentChunkCharacters);
        if (length < rest.size() && rest[length].isLowSurrogate()) --length;
        const QByteArray key = rest.size() == comment.size() ? kCommentKey : kContinuationKey;
        const QByteArray text = rest.first(length).toUtf8();
        const bool isAscii = text.size() == length;
        // An iTXt chunk has four more fields, all empty here.
        file.write(chunk(isAscii ? "tEXt" : "iTXt", key + QByteArray(isAscii ? 1 : 5, 0) + text));
        rest = rest.sliced(length);
    }
    const QByteArray zlibHeader = QByteArray::fromHex("7801");
    file.write(chunk("IDAT", zlibHeader));
}

void PngWriter::append(const QImage& band) {
    struct Piece {
        QByteArray chunk;
        uLong checksum = 0;
        qsizetype plainBytes = 0;
    };
    const QImage image = band.convertToFormat(m_isDeep ? QImage::Format_RGBX64 : QImage::Format_RGB32);
    const auto filter = m_isDeep ? filtered<quint64, 8, 0, 24, 16, 40, 32> : filtered<QRgb, 16, 8, 0>;
    const int pieceRows = std::max(int(kPieceBytes / 3 / image.width()), 1);
    std::vector<Piece> pieces((image.height() + pieceRows - 1) / pieceRows);
    parallelFor(pieces.size(), [&](std::size_t index) {
        const int firstRow = int(index) * pieceRows;
        const QByteArray plain = filter(image, firstRow, std::min(pieceRows, image.height() - firstRow));
        pieces[index] = {chunk("IDAT", deflatedPiece(plain)), adler32_z(1, bytesOf(plain), plain.size()), plain.size()};
    });
    for (const Piece& piece : pieces) {
        m_file.write(piece.chunk);
        m_checksum = adler32_combine(m_checksum, piece.checksum, piece.plainBytes);
    }
}

void PngWriter::finish() {
    const QByteArray emptyLastBlock = QByteArray::fromHex("0300");
    m_file.write(chunk("IDAT", emptyLastBlock + bigEndian(m_checksum)) + chunk("IEND", {}));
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
    constexpr qint64 kChecksumBytes = 4;
    QByteArray key(kCommentKey, sizeof kCommentKey), comment;
    file.skip(sizeof kSignature - 1);
    for (QByteArray head = file.read(8); head.size() == 8; head = file.read(8)) {
        const qint64 length = qFromBigEndian<quint32>(head.constData());
        const QByteArray type = head.last(4);
        const bool isText = type == "tEXt" || type == "zTXt" || type == "iTXt";
        if (isText && file.peek(key.size()).toLower() == key.toLower()) {
            if (comment.size() + length > kMostTextFileBytes) throw InputError("the picture's comment is too large");
            comment += chunkText(type, file.read(length).mid(key.size()));
            key = QByteArray(kContinuationKey, sizeof kContinuationKey);
            file.skip(kChecksumBytes);
        } else if (comment.isEmpty()) {
            file.skip(length + kChecksumBytes);
        } else {
            break;
        }
    }
    return QString::fromUtf8(comment);
}

}  // namespace farfield

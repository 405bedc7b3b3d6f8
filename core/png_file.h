#pragma once

#include <QSize>
#include <QString>

class QImage;
class QIODevice;

namespace farfield {

/// Streams an opaque sRGB picture, band by band from the top. Unlike libpng, it compresses on all cores.
class PngWriter {
public:
    /// `comment` goes where Kalles Fraktaler and Fraktaler 3 keep their settings. A deep one has 16 bits for a channel.
    PngWriter(QIODevice& file, QSize size, const QString& comment, int dotsPerMeter = 0, bool isDeep = false);

    void append(const QImage& band);
    void finish();

private:
    QIODevice& m_file;
    bool m_isDeep;
    /// Adler-32 of the filtered rows so far.
    std::uint32_t m_checksum = 1;
};

/// Writes the file whole or not at all. `comment` is usually Document::toToml().
void writePng(const QString& path, const QImage& image, const QString& comment);

/// Empty if there is none. Decodes no pixels.
QString readPngComment(QIODevice& file);

}  // namespace farfield

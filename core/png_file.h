#pragma once

#include <QSize>
#include <QString>

class QImage;
class QIODevice;
struct png_struct_def;
struct png_info_def;

namespace farfield {

/// Streams an opaque sRGB picture, band by band from the top.
class PngWriter {
public:
    /// `comment` goes where Kalles Fraktaler and Fraktaler 3 keep their settings.
    PngWriter(QIODevice& file, QSize size, const QString& comment, int dotsPerMeter = 0);
    PngWriter(const PngWriter&) = delete;
    PngWriter& operator=(const PngWriter&) = delete;

    void append(const QImage& band);
    void finish();

private:
    struct Handles {
        png_struct_def* png = nullptr;
        png_info_def* info = nullptr;
        ~Handles();
    } m_handles;
};

/// Writes the file whole or not at all. `comment` is usually Document::toToml().
void writePng(const QString& path, const QImage& image, const QString& comment);

/// Empty if there is none. Decodes no pixels.
QString readPngComment(QIODevice& file);

}  // namespace farfield

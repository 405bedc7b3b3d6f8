#pragma once

#include <QSize>
#include <QString>
#include <memory>

class QImage;
class QIODevice;

namespace farfield {

/// Streams a picture, band by band from the top, at a quality and with a colour resolution that suit fine detail.
class JpegWriter {
public:
    static constexpr int kMostSide = 65'500;

    /// `comment` goes where Kalles Fraktaler and Fraktaler 3 keep their settings. 0 dots per inch are none.
    JpegWriter(QIODevice& file, QSize size, const QString& comment, int dotsPerInch);
    ~JpegWriter();

    void append(const QImage& band);
    void finish();

private:
    struct Encoder;
    std::unique_ptr<Encoder> m_encoder;
};

}  // namespace farfield

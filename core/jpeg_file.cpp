#include "core/jpeg_file.h"

#include <QIODevice>
#include <QImage>
#include <array>
#include <cstdio>

#include "core/error.h"

// After <cstdio>, which it needs.
#include <jpeglib.h>

namespace farfield {

struct JpegWriter::Encoder : jpeg_destination_mgr {
    explicit Encoder(QIODevice& target) : jpeg_destination_mgr{}, file(target) {
        state.err = jpeg_std_error(&errors);
        errors.error_exit = [](j_common_ptr failed) {
            std::array<char, JMSG_LENGTH_MAX> message{};
            failed->err->format_message(failed, message.data());
            throw Error(QString("cannot write JPEG: ") + message.data());
        };
        jpeg_create_compress(&state);
        state.dest = this;
        init_destination = [](j_compress_ptr job) { flush(job, 0); };
        empty_output_buffer = [](j_compress_ptr job) -> boolean {
            flush(job, kBufferBytes);
            return TRUE;
        };
        term_destination = [](j_compress_ptr job) { flush(job, kBufferBytes - job->dest->free_in_buffer); };
    }

    ~Encoder() { jpeg_destroy_compress(&state); }

    static void flush(j_compress_ptr job, std::size_t bytes) {
        Encoder& self = *static_cast<Encoder*>(job->dest);
        self.file.write(reinterpret_cast<const char*>(self.buffer.data()), qint64(bytes));
        self.next_output_byte = self.buffer.data();
        self.free_in_buffer = kBufferBytes;
    }

    static constexpr std::size_t kBufferBytes = 1 << 18;

    QIODevice& file;
    jpeg_error_mgr errors{};
    jpeg_compress_struct state{};
    std::array<JOCTET, kBufferBytes> buffer{};
};

JpegWriter::JpegWriter(QIODevice& file, QSize size, const QString& comment, int dotsPerInch)
    : m_encoder(std::make_unique<Encoder>(file)) {
    constexpr int kQuality = 95, kInches = 1;
    constexpr qsizetype kSegmentBytes = 65'533;
    if (std::max(size.width(), size.height()) > kMostSide)
        throw InputError(QString("a JPEG picture has at most %1 pixels a side").arg(kMostSide));
    jpeg_compress_struct& state = m_encoder->state;
    state.image_width = size.width();
    state.image_height = size.height();
    state.input_components = 3;
    state.in_color_space = JCS_RGB;
    jpeg_set_defaults(&state);
    jpeg_set_quality(&state, kQuality, TRUE);
    state.comp_info[0].h_samp_factor = state.comp_info[0].v_samp_factor = 1;
    if (dotsPerInch > 0) {
        state.density_unit = kInches;
        state.X_density = state.Y_density = dotsPerInch;
    }
    jpeg_start_compress(&state, TRUE);
    const QByteArray text = comment.toUtf8();
    for (qsizetype start = 0; start < text.size(); start += kSegmentBytes) {
        jpeg_write_marker(&state, JPEG_COM, reinterpret_cast<const JOCTET*>(text.constData()) + start,
                          std::min(kSegmentBytes, text.size() - start));
    }
}

JpegWriter::~JpegWriter() = default;

void JpegWriter::append(const QImage& band) {
    QImage bytes = band.convertToFormat(QImage::Format_RGB888);
    for (int y = 0; y < bytes.height(); ++y) {
        JSAMPROW row = bytes.scanLine(y);
        jpeg_write_scanlines(&m_encoder->state, &row, 1);
    }
}

void JpegWriter::finish() {
    jpeg_finish_compress(&m_encoder->state);
}

}  // namespace farfield

#include "core/fractal/julia_preview.h"

#include "core/parallel.h"

namespace farfield {
namespace {

/// The smooth count; negative if the point stays.
double escapeTime(double x, double y, std::complex<double> c) {
    constexpr int kLimit = 300;
    for (int count = 0; count < kLimit; ++count) {
        const double norm = x * x + y * y;
        if (norm > 256 * 256) return std::max(count + 1 - std::log2(std::log(norm) / 2), 0.0);
        const double nextX = x * x - y * y + c.real();
        y = 2 * x * y + c.imag();
        x = nextX;
    }
    return -1;
}

}  // namespace

QImage juliaPreview(std::complex<double> c, QSize size, const Colouring& colouring, const JobControl& control) {
    constexpr int kColours = 1024;
    const double pixel = 2.8 / size.height();
    const double offset = colouring.offset - std::floor(colouring.offset);
    const std::vector<QRgb> colours = colouring.palette.sample(kColours);
    QImage image(size, QImage::Format_RGB32);
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    const std::size_t last = std::size_t(size.width()) * size.height() - 1;
    // The set is the same upside down.
    parallelFor((size.height() + 1) / 2, [&](std::size_t y) {
        control.throwIfStopped();
        for (int x = 0; x < size.width(); ++x) {
            const double count =
                escapeTime((x + 0.5 - size.width() / 2.0) * pixel, (size.height() / 2.0 - double(y) - 0.5) * pixel, c);
            const std::size_t index = y * size.width() + x;
            pixels[index] = pixels[last - index] =
                count < 0 ? colouring.interior
                          : colours[int((std::sqrt(count) / kSquareRootTurn + offset) * kColours) % kColours];
        }
    });
    return image;
}

}  // namespace farfield
